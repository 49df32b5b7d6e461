// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Parses the units in parallel and keeps a summary of each, so that only as
/// many ASTs exist as there are threads.

#include "SourcesOnly.h"
#include "Summary.h"
#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/Support/Process.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace clang;

namespace unrecurse {

void CycleResult::refuse(Message Why, std::string WhatToDo) {
  Outcome = Status::Refused;
  ReasonLoc = Why.Loc.isValid() ? Why.Loc : Loc;
  Reason = std::move(Why.Text);
  Remedy = std::move(WhatToDo);
  Plan = {};
  Edits.clear();
}

void UnitResult::fail(llvm::Error Why) {
  IsUnfit = true;
  Failure = llvm::toString(std::move(Why));
}

std::vector<ReportEntry> Findings::cycles() const {
  std::vector<ReportEntry> All;
  for (const UnitResult &Unit : Units)
    for (const CycleResult &Cycle : Unit.Cycles)
      if (!Unit.IsUnfit && !Cycle.IsRepeat)
        All.push_back(static_cast<const ReportEntry &>(Cycle));
  return All;
}

std::vector<KernelReport> Findings::kernels() const {
  std::vector<KernelReport> All;
  for (const UnitResult &Unit : Units)
    if (!Unit.IsUnfit)
      llvm::append_range(All, Unit.Kernels);
  return All;
}

namespace {

/// Notes whether the user's code asks which architecture it is compiled for,
/// and finds the macros that expand to `__LINE__`.
class MacroWatcher : public PPCallbacks {
public:
  MacroWatcher(const SourceManager &Sources, bool &Asks,
               decltype(BuildFacts::Tags) &Tags)
      : Sources(Sources), Asks(Asks), Tags(Tags) {}

  void MacroExpands(const Token &Name, const MacroDefinition &,
                    SourceRange Range, const MacroArgs *) override {
    if (Sources.isInSystemHeader(Name.getLocation()))
      return;
    // Its relatives, such as the list of architectures, start alike.
    Asks |= Name.getIdentifierInfo()->getName().starts_with(
        TargetInfo::cuda().DeviceMacro.drop_back());
    // Arguments are expanded as if they stood outside the invocation.
    SourceRange Written = Sources.getExpansionRange(Range).getAsRange();
    if (Written.getBegin() < Outermost.getBegin() ||
        Outermost.getEnd() < Written.getBegin())
      Outermost = Written;
    Outermost.setEnd(std::max(Outermost.getEnd(), Written.getEnd()));
    if (!Name.getIdentifierInfo()->isStr("__LINE__"))
      return;
    // A rewrite may move the outermost invocation, or only an argument of it.
    for (SourceLocation Loc :
         {Outermost.getBegin(), Sources.getFileLoc(Name.getLocation())})
      Tags[Loc] = ir::lineMark(Sources.getSpellingLineNumber(Loc));
  }

private:
  const SourceManager &Sources;
  bool &Asks;
  decltype(BuildFacts::Tags) &Tags;
  SourceRange Outermost;
};

class Reader {
public:
  Reader(const Session &Settings, bool HasOtherUnits, SourceSet &Sources)
      : Settings(Settings), HasOtherUnits(HasOtherUnits), Sources(Sources) {}

  /// May run on several threads at once.
  void read(const Unit &Input, UnitSummary &Summary);

private:
  void parseAll(Unit Input, const Choices &Chosen, UnitSummary &Summary);
  void parseNewest(const Unit &Input, SourcesOnly &Files, const Choices &Chosen,
                   UnitSummary &Summary, bool &AsksArchitecture);
  void parseOlder(GpuArchitecture Older, Unit Input, const Choices &Chosen,
                  UnitSummary &Summary) const;
  bool keepsMoreFiles(const ParsedUnit &Parsed, SourcesOnly &Files) const;
  llvm::Error addSources(const ParsedUnit &Parsed, const SourcesOnly &Files);

  const Session &Settings;
  bool HasOtherUnits;
  /// Guards Sources and Settings.AfterUnit.
  std::mutex Lock;
  SourceSet &Sources;
};

} // namespace

/// A file that cannot get new loops is compiled with those that it has, so it
/// must be parsed with them too. The project's own files were planned together,
/// so either all of them are regenerated or none.
bool Reader::keepsMoreFiles(const ParsedUnit &Parsed,
                            SourcesOnly &Files) const {
  const SourceManager &SM = Parsed.Sources;
  Options AnyFile = Settings.Rewriting;
  AnyFile.MainFileOnly = false;
  std::set<llvm::sys::fs::UniqueID> Own;
  for (FileID File : Parsed.UserFiles) {
    SourceLocation Start = SM.getLocForStartOfFile(File);
    llvm::sys::fs::UniqueID Id = SM.getFileEntryForID(File)->getUniqueID();
    if (!Files.Files.contains(Id) || !mayEdit(Start, SM, AnyFile))
      continue;
    Own.insert(Id);
    if (!Settings.Undoes &&
        (!mayEdit(Start, SM, Settings.Rewriting) ||
         (Settings.Declines && Settings.Declines(SM, Start))))
      Files.OutOfReach = nameOf(SM, File);
  }
  bool KeepsMore = false;
  for (auto &[Id, File] : Files.Files)
    if (!Own.contains(Id) || !Files.OutOfReach.empty())
      KeepsMore |= std::exchange(File.IsRegenerated, false);
  return KeepsMore;
}

llvm::Error Reader::addSources(const ParsedUnit &Parsed,
                               const SourcesOnly &Files) {
  namespace path = llvm::sys::path;
  std::scoped_lock Guard(Lock);
  for (FileID File : Parsed.UserFiles) {
    FileEntryRef Entry = *Parsed.Sources.getFileEntryRefForID(File);
    StringRef Name = Entry.getName(),
              Path = Parsed.Sources.getFileManager().getCanonicalName(Entry);
    auto Marked = Files.Files.find(Entry.getUniqueID());
    bool IsStripped =
        Marked != Files.Files.end() && Marked->second.IsRegenerated;
    if (IsStripped && !Marked->second.Problem.empty())
      return llvm::createFileError(
          Name, llvm::createStringError(Marked->second.Problem));
    SourceFile &Source =
        Sources.try_emplace(Path.str(), Parsed.Facts.OriginalText(File))
            .first->second;
    Source.Names.insert(resolvePath(
        realPath(path::has_parent_path(Name) ? path::parent_path(Name) : "."),
        path::filename(Name)));
    Source.IsInput |= File == Parsed.Sources.getMainFileID();
    if (IsStripped)
      Source.Stored = Marked->second.Stored;
  }
  return llvm::Error::success();
}

void Reader::parseNewest(const Unit &Input, SourcesOnly &Files,
                         const Choices &Chosen, UnitSummary &Summary,
                         bool &AsksArchitecture) {
  bool ParsesAgain = false;
  decltype(BuildFacts::Tags) Tags;
  auto Watch = [&](Preprocessor &PP) {
    PP.addPPCallbacks(std::make_unique<MacroWatcher>(PP.getSourceManager(),
                                                     AsksArchitecture, Tags));
    if (Settings.BeforeParsing)
      Settings.BeforeParsing(PP);
  };
  auto Summarize = [&](const ParsedUnit &Parsed) {
    ParsesAgain = keepsMoreFiles(Parsed, Files);
    if (ParsesAgain)
      return;
    if (Settings.Undoes) {
      if (Parsed.hasFatalError())
        Summary.Result.Warnings.push_back(
            {{},
             "'" + Input.File +
                 "' does not parse, so some of its headers may be missed; pass "
                 "the compiler's flags after '--'"});
      if (llvm::Error Failure = addSources(Parsed, Files))
        Summary.Result.fail(std::move(Failure));
      return;
    }
    BuildFacts Build = Parsed.Facts;
    Build.HasOtherUnits = HasOtherUnits;
    Build.MarksLines = Settings.EditsCopies;
    // Other compilers, and the host's pass, differ by more macros than one.
    Build.HasFinalFlags =
        Settings.EditsCopies && !Input.Flags.ReadsHostCode &&
        !Parsed.Log.isEverMacro(OnHostMacro) &&
        Input.Flags.Dialect == CompilerKind::Nvcc &&
        Input.Flags.languageOf(Input.File) == Language::Cuda &&
        !Input.Flags.CompilerPath.empty();
    if (Build.MarksLines)
      Build.Tags = Tags;
    Summary = summarize(Input, Parsed, Build, Settings.Rewriting, Chosen,
                        [&](CycleResult &Cycle) {
                          return Settings.Declines &&
                                 Settings.Declines(Parsed.Sources, Cycle.Loc);
                        });
    saveLocations(Summary, Parsed.Sources, Summary.Result.Sources->get());
    if (!Files.OutOfReach.empty())
      Summary.Result.Remarks.push_back(
          {{},
           "loops that were generated in place are not checked, as " +
               Settings.OutputName + " cannot hold '" + Files.OutOfReach +
               "'; use -i or --check"});
    if (llvm::Error Failure = addSources(Parsed, Files))
      Summary.Result.fail(std::move(Failure));
    if (Summary.Result.IsUnfit)
      return;
    if (Settings.AfterParsing &&
        (!Files.Files.empty() ||
         llvm::any_of(Summary.Cycles, std::mem_fn(&CycleSummary::isRewritten))))
      Settings.AfterParsing(Parsed);
  };
  if (llvm::Error Failure =
          parseUnit(Input.File, Input.Flags, Input.Tools, Watch, Summarize))
    Summary.Result.fail(std::move(Failure));
  else if (ParsesAgain)
    parseNewest(Input, Files, Chosen, Summary, AsksArchitecture);
}

/// An entry that one parse uses is in use, whatever the others say.
static void mergeNotes(const std::map<std::string, std::string> &From,
                       std::map<std::string, std::string> &Into) {
  for (const auto &[Place, Note] : From)
    if (Note.empty() || !Into.contains(Place))
      Into[Place] = Note;
}

/// Adds the cycles that only \p Older has. They stay recursive, as the other
/// rewrites are planned without them.
void Reader::parseOlder(GpuArchitecture Older, Unit Input,
                        const Choices &Chosen, UnitSummary &Summary) const {
  std::string Name = "sm_" + std::to_string(Older.Number);
  if (Older.Suffix)
    Name += Older.Suffix;
  llvm::erase_if(Input.Flags.Architectures,
                 [&](GpuArchitecture Other) { return Other > Older; });
  auto Refuse = [&](CycleResult &Cycle) {
    Cycle.refuse({{},
                  "the cycle is there for " + Name +
                      ", but not for the build's newest architecture, "
                      "which is the one that is rewritten"},
                 "compile " + Name +
                     " with a command of its own, or give every "
                     "architecture the same calls");
    return true;
  };
  auto Summarize = [&](const ParsedUnit &Parsed) {
    UnitSummary Others = summarize(Input, Parsed, Parsed.Facts,
                                   Settings.Rewriting, Chosen, Refuse);
    if (Others.Result.IsUnfit) {
      saveLocations(Others, Parsed.Sources, Others.Result.Sources->get());
      if (Settings.ReadsEveryArchitecture)
        Summary = std::move(Others);
      return;
    }
    saveLocations(Others, Parsed.Sources, Summary.Result.Sources->get());
    mergeNotes(Others.ChoiceNotes, Summary.ChoiceNotes);
    for (CycleSummary &Cycle : Others.Cycles)
      if (llvm::none_of(Summary.Cycles, [&](const CycleSummary &Known) {
            return std::ranges::includes(Known.Definitions, Cycle.Definitions);
          })) {
        Summary.Cycles.push_back(std::move(Cycle));
        Summary.Result.Facts.Cycles.push_back({.OnDevice = false});
      }
  };
  llvm::Error Failure = parseUnit(
      Input.File, Input.Flags, Input.Tools, [](Preprocessor &) {}, Summarize);
  if (Failure && Settings.ReadsEveryArchitecture)
    return Summary.Result.fail(std::move(Failure));
  llvm::consumeError(std::move(Failure));
}

void Reader::parseAll(Unit Input, const Choices &Chosen, UnitSummary &Summary) {
  auto &Architectures = Input.Flags.Architectures;
  // As for `-arch=all`.
  if (Architectures.empty() && Input.Tools.Nvcc.Architectures.size() > 1)
    Architectures = Input.Tools.Nvcc.Architectures;
  bool ReadsAll = Settings.ReadsEveryArchitecture;
  // A compiler that reads copies still numbers lines as the originals do.
  auto Files = llvm::makeIntrusiveRefCnt<SourcesOnly>(
      Input.Tools.Files, /*KeepsLines=*/Settings.EditsCopies);
  Input.Tools.Files = Files;
  parseNewest(Input, *Files, Chosen, Summary, ReadsAll);
  if (ReadsAll && !Settings.Undoes &&
      Input.Flags.languageOf(Input.File) == Language::Cuda)
    for (GpuArchitecture Older : llvm::reverse(Architectures))
      if (!Summary.Result.IsUnfit && Older != Architectures.back())
        parseOlder(Older, Input, Chosen, Summary);
}

void Reader::read(const Unit &Input, UnitSummary &Summary) {
  std::string Path = Choices::locate(Input.File, Settings.ChoicesFile);
  llvm::Expected<Choices> Chosen =
      Settings.ReadChoices ? Settings.ReadChoices(Path) : Choices::read(Path);
  auto Parse = [&] { parseAll(Input, *Chosen, Summary); };
  if (llvm::Error Failure =
          Chosen ? runRecoverably(Input.File, Parse) : Chosen.takeError()) {
    Summary = {};
    Summary.Result.fail(std::move(Failure));
  }
  Summary.Input = &Input;
  Summary.Result.ChoicesFile = Path;
  if (std::scoped_lock Guard(Lock); Settings.AfterUnit)
    Settings.AfterUnit(Input);
}

static llvm::Error addEdits(const UnitResult &Unit, SourceSet &Sources) {
  for (const CycleResult &Cycle : Unit.Cycles)
    for (const auto &[Path, Edit] :
         llvm::concat<const FileEdit>(Cycle.Edits, Cycle.CallerEdits)) {
      auto Source = Sources.find(Path);
      if (llvm::Error Failure =
              Source == Sources.end()
                  ? llvm::createStringError("it is a system header")
                  : Source->second.addEdit(Edit))
        return llvm::createStringError(
            "cannot change '" + Path + "' for '" + Cycle.Functions.front() +
            "': " + llvm::toString(std::move(Failure)));
    }
  return llvm::Error::success();
}

Findings Session::run(ArrayRef<Unit> Units) const {
  Findings Found;
  std::vector<UnitSummary> Summaries(Units.size());
  Reader Parser(*this, Units.size() > 1, Found.Sources);
  llvm::DefaultThreadPool Pool(llvm::hardware_concurrency(Jobs));
  for (size_t Index = 0; Index != Units.size(); ++Index)
    Pool.async([&, Index] { Parser.read(Units[Index], Summaries[Index]); });
  Pool.wait();

  linkCycles(Summaries);
  rewriteProject(Summaries, *this);
  UnitResult Spanning = findSpanningCycles(Summaries, Found.Sources, Rewriting);
  std::map<std::string, std::string> ChoiceNotes;
  for (UnitSummary &Summary : Summaries) {
    if (!Summary.Result.IsUnfit)
      mergeNotes(Summary.ChoiceNotes, ChoiceNotes);
    UnitResult &Unit = Found.Units.emplace_back(std::move(Summary.Result));
    if (!Unit.IsUnfit)
      if (llvm::Error Failure = addEdits(Unit, Found.Sources))
        Unit.fail(std::move(Failure));
  }
  Found.Units.push_back(std::move(Spanning));
  for (const auto &[Place, Note] : ChoiceNotes)
    if (!Note.empty())
      Found.UnusedChoices.push_back((Twine(Place) + ": " + Note).str());
  if (!EditsCopies)
    reviewStoredLoops(Found);
  return Found;
}

bool Session::seemsRecursive(ASTContext &Context) const {
  const SourceManager &Sources = Context.getSourceManager();
  BuildFacts Build;
  Build.OriginalText = [&](FileID File) { return Sources.getBufferData(File); };
  return !analyzeCycles(Context, Build, Rewriting).Cycles.empty();
}

} // namespace unrecurse
