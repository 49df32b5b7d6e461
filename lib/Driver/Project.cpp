// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the units in parallel, until those that share a cycle agree on its
/// text.

#include "Project.h"
#include "Sightings.h"
#include "SpanningCycles.h"
#include "unrecurse/Frontend/Parser.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace llvm;

namespace unrecurse {
namespace {

class Project {
public:
  Project(std::vector<Unit> Inputs, const Request &Command)
      : Command(Command), Units(std::move(Inputs)), Found(Units.size()) {}

  ProjectFindings run() &&;

private:
  void examine(ArrayRef<size_t> Indices);
  void addSources(const ParsedUnit &Parsed);
  void dispute(ArrayRef<Sighting> Seen, const Sighting &Other,
               SetVector<size_t, std::vector<size_t>> &Again);
  std::vector<size_t> settleDisputes();
  void addCycle(const CycleFindings &Cycle);
  void addCallerEdits(const CycleFindings &Cycle);
  void printDiagnostics(const Sightings &All) const;

  const Request &Command;
  std::vector<Unit> Units;
  std::vector<UnitFindings> Found;
  /// Guards Result.Sources and stderr while units are examined.
  std::mutex Lock;
  ProjectFindings Result;
};

} // namespace

void Project::addSources(const ParsedUnit &Parsed) {
  namespace path = sys::path;
  std::scoped_lock Guard(Lock);
  for (clang::FileID File : Parsed.UserFiles) {
    StringRef Name = Parsed.Sources.getFileEntryRefForID(File)->getName();
    SourceFile &Source =
        Result.Sources
            .try_emplace(realPath(Name), Parsed.Facts.OriginalText(File))
            .first->second;
    Source.Names.insert(resolvePath(
        realPath(path::has_parent_path(Name) ? path::parent_path(Name) : "."),
        path::filename(Name)));
    Source.IsInput |= File == Parsed.Sources.getMainFileID();
  }
}

void Project::examine(ArrayRef<size_t> Indices) {
  bool ShowsProgress = !Command.BuildDir.empty() && Units.size() > 1;
  bool OverwritesLine = errs().is_displayed();
  size_t Done = 0;
  DefaultThreadPool Pool(hardware_concurrency(Command.Jobs));
  for (size_t Index : Indices)
    Pool.async([&, Index] {
      Found[Index] = examineUnit(
          Units[Index], Command,
          {nullptr,
           [&](const ParsedUnit &Parsed, const UnitFindings &) {
             addSources(Parsed);
           },
           [&](BuildFacts &Facts) { Facts.HasOtherUnits = Units.size() > 1; }});
      std::scoped_lock Guard(Lock);
      if (ShowsProgress)
        errs() << formatv(OverwritesLine ? "\r\033[K[{0}/{1}] {2}"
                                         : "[{0}/{1}] {2}\n",
                          ++Done, Indices.size(), Units[Index].File);
    });
  Pool.wait();
  if (ShowsProgress && OverwritesLine)
    errs() << "\r\033[K";
}

/// How much of a stack is in local memory changes nothing but its speed.
static std::vector<FileEdit> withoutLocalSizes(std::vector<FileEdit> Edits) {
  static const Regex Size(R"(LocalBytes=\*/[0-9]+)");
  for (FileEdit &Change : Edits)
    while (Size.match(Change.Edit.Text))
      Change.Edit.Text = Size.sub("", Change.Edit.Text);
  return Edits;
}

/// Leaves a cycle recursive in all the units that see it.
void Project::dispute(ArrayRef<Sighting> Seen, const Sighting &Other,
                      SetVector<size_t, std::vector<size_t>> &Again) {
  const std::string &FirstFile = Units[Seen.front().UnitIndex].File,
                    &OtherFile = Units[Other.UnitIndex].File;
  std::string Why = FirstFile == OtherFile
                        ? "two commands that compile '" + FirstFile + "'"
                        : "'" + FirstFile + "' and '" + OtherFile + "'";
  for (const auto &[Index, Cycle] : Seen)
    if (Units[Index]
            .Disputed.emplace(Cycle->Key, Why + " need different rewrites")
            .second)
      Again.insert(Index);
}

/// Returns the units that must be examined again. Those that differ over a
/// cycle's stack first do without shared memory, and then get local stacks. If
/// that does not do, the cycle is left recursive, which their other cycles must
/// then allow for.
std::vector<size_t> Project::settleDisputes() {
  SetVector<size_t, std::vector<size_t>> Again;
  // Every dispute is judged by the options that it arose under.
  std::vector<size_t> ToGiveUpShared, ToMakeLocal;
  Sightings All = gatherSightings(Units, Found);
  for (const auto &[Key, Seen] : All.ByKey) {
    const Sighting &First = Seen.front();
    const Sighting *Other = find_if(Seen, [&](const Sighting &Next) {
      return Next.Cycle->Edits != First.Cycle->Edits &&
             withoutLocalSizes(Next.Cycle->Edits) !=
                 withoutLocalSizes(First.Cycle->Edits);
    });
    if (Other == Seen.end())
      continue;

    auto Yield = [&](std::vector<size_t> &Yielding, auto MustYield) {
      size_t Before = Yielding.size();
      for (const auto &[Index, Cycle] : Seen)
        if (Units[Index].Rewriting.Defaults.Stack == StackKind::Auto &&
            MustYield(Units[Index].Rewriting, Cycle->Entry.Plan))
          Yielding.push_back(Index);
      return Yielding.size() != Before;
    };
    auto UsesShared = [](const Options &Opts, const CycleReport &Plan) {
      return !Opts.NoSharedMemory && Plan.SharedBytesPerBlock != 0;
    };
    auto PlansDiffer = [&](const Options &, const CycleReport &) {
      const CycleReport &A = First.Cycle->Entry.Plan,
                        &B = Other->Cycle->Entry.Plan;
      return A.Stack != B.Stack || A.Optimizations != B.Optimizations;
    };
    if (!First.Cycle->Edits.empty() && !Other->Cycle->Edits.empty() &&
        (Yield(ToGiveUpShared, UsesShared) || Yield(ToMakeLocal, PlansDiffer)))
      continue;

    dispute(Seen, *Other, Again);
  }
  for (const auto &[Key, Other] : All.Overlaps)
    dispute(All.ByKey.lookup(Key), Other, Again);
  for (size_t Index : ToGiveUpShared)
    Units[Index].Rewriting.NoSharedMemory = true;
  for (size_t Index : ToMakeLocal)
    Units[Index].Rewriting.Defaults.Stack = StackKind::Local;
  Again.insert_range(concat<size_t>(ToGiveUpShared, ToMakeLocal));
  return Again.takeVector();
}

void Project::addCycle(const CycleFindings &Cycle) {
  if (Cycle.Notice && (Command.Check || Command.Strict))
    Result.Status = std::max(Result.Status, ExitRecursion);
  Result.Cycles.push_back(Cycle.Entry);
  for (const auto &[Path, Edit] : Cycle.Edits) {
    auto Source = Result.Sources.find(Path);
    if (Error Failure = Source == Result.Sources.end()
                            ? createStringError("it is a system header")
                            : Source->second.addEdit(Edit)) {
      printError(createStringError("cannot change '" + Path + "' for '" +
                                   Cycle.Entry.Functions.front() +
                                   "': " + llvm::toString(std::move(Failure))));
      Result.Status = ExitBadInput;
      return;
    }
  }
}

void Project::addCallerEdits(const CycleFindings &Cycle) {
  // Units that see one kernel may bound it differently, and one bound will do.
  for (const auto &[Path, Edit] : Cycle.CallerEdits)
    consumeError(Result.Sources.at(Path).addEdit(Edit));
}

void Project::printDiagnostics(const Sightings &All) const {
  StringSet<> Printed, CyclePlaces;
  DenseSet<const CycleFindings *> Counted;
  for (const auto &[Key, Seen] : All.ByKey)
    for (const Sighting &One : Seen) {
      CyclePlaces.insert(One.Cycle->Place);
      Counted.insert(One.Cycle);
    }
  auto Print = [&](const Diagnostic &Next) {
    if (Next.Place.empty() || Printed.insert(Next.Place + Next.Headline).second)
      errs() << Next.Text;
  };
  for (const UnitFindings &Findings : Found) {
    for (const CycleFindings &Cycle : Findings.Cycles)
      if (Cycle.Notice && Counted.contains(&Cycle))
        Print(*Cycle.Notice);
    // One unit may instantiate the template that another remarks on.
    for (const Diagnostic &Next : Findings.Diagnostics)
      if (Next.Level != Severity::Remark || !CyclePlaces.contains(Next.Place))
        Print(Next);
  }
}

ProjectFindings Project::run() && {
  for (auto Pending = to_vector(seq(Units.size())); !Pending.empty();
       Pending = to_vector(settleDisputes()))
    examine(Pending);

  Sightings All = gatherSightings(Units, Found);
  printDiagnostics(All);
  for (const UnitFindings &Findings : Found) {
    if (Findings.IsUnfit)
      Result.Status = ExitBadInput;
    append_range(Result.Kernels, Findings.Kernels);
  }
  for (const auto &[Key, Seen] : All.ByKey) {
    // The smallest stack is within every unit's limit.
    const CycleFindings &Chosen =
        *std::ranges::min(Seen, {}, [](const Sighting &One) {
           return One.Cycle->Entry.Plan.LocalBytesPerThread;
         }).Cycle;
    addCycle(Chosen);
    for (const Sighting &One : Seen)
      addCallerEdits(*One.Cycle);
  }
  for (const CycleFindings &Cycle : findSpanningCycles(Found, Command)) {
    if (Cycle.Notice)
      errs() << Cycle.Notice->Text;
    addCycle(Cycle);
  }
  return std::move(Result);
}

ProjectFindings examineProject(std::vector<Unit> Units,
                               const Request &Command) {
  return Project(std::move(Units), Command).run();
}

} // namespace unrecurse
