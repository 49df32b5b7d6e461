// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares the generated code that files hold with what a run made of their
/// sources, and gives its findings the line numbers of those files.

#include "Summary.h"
#include "unrecurse/Source/Regions.h"

using namespace clang;

namespace unrecurse {

static unsigned storedLine(const SourceFile &File, const StoredText &Text,
                           size_t Offset) {
  return (File.Stored.empty() ? File.original() : StringRef(File.Stored))
             .take_front(Text.storedOffset(Offset))
             .count('\n') +
         1;
}

/// As `#line` would. A file that has those numbers its lines by itself.
static void addLineNotes(SourceManager &SM, const SourceSet &Sources) {
  for (unsigned Index : llvm::seq(1U, SM.local_sloc_entry_size())) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(Index);
    if (!Entry.isFile() || Entry.getFile().hasLineDirectives())
      continue;
    auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    auto File = Sources.find(realPath(nameOf(SM, SM.getFileID(Start))));
    if (File == Sources.end())
      continue;
    StoredText Text = StoredText::of(File->second);
    std::set<size_t> Offsets;
    for (const Region &Next : Text.Regions)
      Offsets.insert({Next.Begin, Next.End});
    Offsets.erase(Text.Source.size());
    for (size_t Offset : Offsets)
      SM.AddLineNote(Start.getLocWithOffset(Offset),
                     storedLine(File->second, Text, Offset) + 1,
                     /*FilenameID=*/-1, /*IsFileEntry=*/false,
                     /*IsFileExit=*/false, SrcMgr::C_User);
  }
}

static void moveToStoredLine(Position &Place, const SourceSet &Sources) {
  auto File = Sources.find(realPath(Place.File));
  if (File == Sources.end() || File->second.Stored.empty())
    return;
  size_t Offset = 0;
  for (unsigned Line = 1; Line < Place.Line; ++Line)
    Offset = File->second.original().find('\n', Offset) + 1;
  Place.Line = storedLine(File->second, StoredText::of(File->second), Offset);
}

static bool holdsLoop(const StoredText &Text, const Region &R, StringRef Path,
                      const CycleResult &Cycle) {
  // Cycles share their includes and forward declarations.
  return llvm::any_of(Cycle.Edits, [&](const FileEdit &Own) {
    return Own.File == Path && !Own.Edit.SharesPlace &&
           !StringRef(Own.Edit.Text).contains(RuntimeHeader) &&
           Text.holds(R, Own.Edit);
  });
}

static void findStale(const std::string &Path, const SourceFile &File,
                      ArrayRef<CycleResult *> Cycles, Findings &Found) {
  StoredText Text = StoredText::of(File);
  std::vector<Region> Wanted = regionsFor(File);
  auto Lacks = [](ArrayRef<Region> Regions, const Region &R) {
    return llvm::none_of(Regions,
                         [&](const Region &Other) { return Other.isLike(R); });
  };
  auto Add = [&](const Region &R, const Twine &What) {
    Found.Stale.push_back({Path, Text.storedOffset(R.Begin),
                           storedLine(File, Text, R.Begin), What.str()});
  };
  size_t Before = Found.Stale.size();
  const Region *Other = nullptr;
  for (const Region &Old : Text.Regions) {
    // A merge may have left it twice.
    ArrayRef<Region> Earlier(Text.Regions.data(), &Old);
    if (!Lacks(Wanted, Old) && Lacks(Earlier, Old))
      continue;
    const auto *Cycle = llvm::find_if(Cycles, [&](const CycleResult *Next) {
      return holdsLoop(Text, Old, Path, *Next);
    });
    if (Cycle != Cycles.end()) {
      Add(Old,
          "the loop of '" + (*Cycle)->Functions.front() + "' is out of date");
    } else if (Old.Begin != Old.End &&
               llvm::none_of(File.edits(), [&](const TextEdit &Edit) {
                 return Text.holds(Old, Edit);
               })) {
      Add(Old, "these lines have generated code, and get none from this run");
      Found.Stale.back().IsDropped = true;
    } else {
      Other = &Old;
    }
  }
  // A cycle that has no loop yet is reported as recursion.
  if (llvm::all_of(Cycles, std::mem_fn(&CycleResult::HasStoredLoop)))
    for (const Region &New : Wanted)
      if (Lacks(Text.Regions, New))
        Other = &New;
  if (Other && Found.Stale.size() == Before) {
    Add(*Other, Wanted.empty()
                    ? "the generated code here is not needed by this run"
                    : "the generated code here is out of date");
    Found.Stale.back().IsDropped = Wanted.empty();
  }
}

void reviewStoredLoops(Findings &Found) {
  auto HasRegions = [](const SourceSet::value_type &Entry) {
    return !Entry.second.Stored.empty();
  };
  if (llvm::none_of(Found.Sources, HasRegions))
    return;
  std::vector<CycleResult *> Cycles;
  for (UnitResult &Unit : Found.Units) {
    addLineNotes(Unit.Sources->get(), Found.Sources);
    for (CycleResult &Cycle : Unit.Cycles) {
      moveToStoredLine(Cycle.Where, Found.Sources);
      moveToStoredLine(Cycle.ReasonWhere, Found.Sources);
      if (!Cycle.Edits.empty())
        Cycles.push_back(&Cycle);
    }
  }
  for (const auto &[Path, File] :
       llvm::make_filter_range(Found.Sources, HasRegions))
    for (StoredText Text = StoredText::of(File); const Region &R : Text.Regions)
      for (CycleResult *Cycle : Cycles)
        Cycle->HasStoredLoop |= holdsLoop(Text, R, Path, *Cycle);
  if (llvm::any_of(Found.Units, std::mem_fn(&UnitResult::IsUnfit)))
    return;
  // A file without regions may need its first, such as a bound on a kernel.
  for (const auto &[Path, File] : Found.Sources)
    findStale(Path, File, Cycles, Found);
}

} // namespace unrecurse
