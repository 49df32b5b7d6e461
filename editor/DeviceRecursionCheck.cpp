// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns what a Session finds in a second parse into warnings and fixes.

#include "DeviceRecursionCheck.h"
#include "Reparse.h"
#include "clang-tidy/ClangTidyModule.h"
#include "unrecurse/Source/Regions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using Outcome = unrecurse::CycleResult::Status;

namespace unrecurse {

DeviceRecursionCheck::DeviceRecursionCheck(StringRef Name,
                                           tidy::ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Tidy(*Context),
      Excluded(Options.get("Exclude", "")),
      ChoicesFile(Options.get("Choices", "")) {
  readOptions();
}

DiagnosticBuilder DeviceRecursionCheck::badOption(StringRef Text) {
  HasBadOption = true;
  return configurationDiag(Text);
}

void DeviceRecursionCheck::readOptions() {
  StringRef Stack = Options.get("Stack", "auto");
  if (std::optional<StackKind> Kind = parseStackKind(Stack))
    Rewriting.Defaults.Stack = *Kind;
  else
    badOption("%0.Stack takes one of %1, not '%2'")
        << Name << llvm::join(stackKindNames(), ", ") << Stack;

  auto Positive = [&](StringRef Key) {
    unsigned Number = 0;
    if (StringRef Text = Options.get(Key, "0");
        !llvm::to_integer(Text, Number, 10))
      badOption("%0.%1 takes a number, not '%2'") << Name << Key << Text;
    return Number ? std::optional(Number) : std::nullopt;
  };
  Rewriting.Defaults.MaxDepth = Positive("MaxDepth");
  Rewriting.Defaults.SharedBytes = Positive("SharedBytes");
  Rewriting.StackLimit = Positive("StackLimit");
  std::optional<bool> NoShared = Options.get<bool>("NoSharedMemory");
  HasBadOption |= !NoShared && Options.get("NoSharedMemory");
  Rewriting.NoSharedMemory = NoShared.value_or(false);

  for (StringRef Glob : llvm::split(Excluded, ';')) {
    if (auto Pattern = llvm::GlobPattern::create(Glob.trim()); !Pattern)
      badOption("%0.Exclude '%1': %2")
          << Name << Glob << llvm::toString(Pattern.takeError());
    else if (!Glob.trim().empty())
      Rewriting.Exclude.push_back(std::move(*Pattern));
  }
}

void DeviceRecursionCheck::storeOptions(
    tidy::ClangTidyOptions::OptionMap &Map) {
  Options.store(Map, "Stack", toString(Rewriting.Defaults.Stack));
  Options.store(Map, "MaxDepth", Rewriting.Defaults.MaxDepth.value_or(0));
  Options.store(Map, "SharedBytes", Rewriting.Defaults.SharedBytes.value_or(0));
  Options.store(Map, "StackLimit", Rewriting.StackLimit.value_or(0));
  Options.store(Map, "NoSharedMemory", Rewriting.NoSharedMemory);
  Options.store(Map, "Exclude", Excluded);
  Options.store(Map, "Choices", ChoicesFile);
}

void DeviceRecursionCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

static bool passesHeaderFilter(StringRef File,
                               const tidy::ClangTidyOptions &Options) {
  auto Matches = [&](const std::optional<std::string> &Pattern) {
    return Pattern && llvm::Regex(*Pattern).match(File);
  };
  return Matches(Options.HeaderFilterRegex) &&
         !Matches(Options.ExcludeHeaderFilterRegex);
}

static bool passesLineFilter(StringRef File, unsigned Line,
                             ArrayRef<tidy::FileFilter> Filters) {
  for (const tidy::FileFilter &Filter : Filters)
    if (File.ends_with(Filter.Name))
      return Filter.LineRanges.empty() ||
             llvm::any_of(Filter.LineRanges, [&](auto Range) {
               return Range.first <= Line && Line <= Range.second;
             });
  return Filters.empty();
}

/// Whether a warning at \p Loc would be dropped, and its fix with it. The plans
/// of the other cycles must allow for the recursion that then stays.
bool DeviceRecursionCheck::isSilenced(SourceLocation Loc) {
  if (Loc.isInvalid())
    return true;
  const SourceManager &Sources = Host->getSourceManager();
  StringRef File = Sources.getFilename(Loc);
  if (!Sources.isInMainFile(Loc) &&
      (areDiagsSelfContained() || !passesHeaderFilter(File, Tidy.getOptions())))
    return true;
  if (!passesLineFilter(File, Sources.getSpellingLineNumber(Loc),
                        Tidy.getGlobalOptions().LineFilter))
    return true;
  DiagnosticStorage NoArguments;
  Diagnostic Probe(&Host->getDiagnostics(), Loc, 0, NoArguments, "");
  SmallVector<tooling::Diagnostic, 0> Unmatched;
  return NoLint.shouldSuppress(DiagnosticsEngine::Warning, Probe, Name,
                               Unmatched, /*AllowIO=*/true,
                               /*EnableNoLintBlocks=*/true);
}

void DeviceRecursionCheck::check(
    const ast_matchers::MatchFinder::MatchResult &Match) {
  SourceManager &Sources = Host->getSourceManager();
  Session Settings = {Rewriting, ChoicesFile};
  // Spares an editor the second parse of a file that has no recursion.
  if (areDiagsSelfContained() &&
      !mayHaveRegions(Sources.getBufferData(Sources.getMainFileID())) &&
      !Settings.seemsRecursive(*Match.Context))
    return;
  Settings.Declines = [&](const SourceManager &Second, SourceLocation Loc) {
    return isSilenced(LocationMap(Second, Sources).map(Loc));
  };
  Findings Found;
  SourceLocation Start = Sources.getLocForStartOfFile(Sources.getMainFileID());
  if (llvm::Expected<Unit> Input = unitOf(*Host))
    Found = Settings.run(*Input);
  else
    Found.Units.emplace_back().fail(Input.takeError());
  for (const std::string &Note : Found.UnusedChoices)
    diag(Start, "%0") << Note;

  // If Clang cannot parse the file, it has said so itself.
  const UnitResult &Own = Found.Units.front();
  LocationMap Places(Own.Sources->get(), Sources);
  report(Found, Places);
  if (!Own.Failure.empty())
    diag(Start, "cannot look for recursion: %0") << Own.Failure;
}

/// What gives each file the loops of \p Cycles, and no others.
static Fixes fixesFor(ArrayRef<const CycleResult *> Cycles,
                      const SourceSet &Sources, LocationMap &Places) {
  Fixes ByFile;
  for (const auto &[Path, File] : Sources) {
    if (!File.isChanged())
      continue;
    SourceFile Chosen(File.original());
    for (const CycleResult *Cycle : Cycles)
      for (const auto &[In, Edit] :
           llvm::concat<const FileEdit>(Cycle->Edits, Cycle->CallerEdits))
        if (In == Path)
          llvm::cantFail(Chosen.addEdit(Edit));
    std::optional Stored =
        llvm::expectedToOptional(withRegions(File, regionsFor(Chosen)));
    if (!Stored)
      return {};
    for (const TextEdit &Edit : Stored->edits()) {
      SourceLocation Begin = Places.map(Path, Edit.Offset);
      ByFile[Path].push_back(FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Begin,
                                        Begin.getLocWithOffset(Edit.Length)),
          Edit.Text));
    }
  }
  return ByFile;
}

/// Cycles that can run in one thread are planned together, so that none of them
/// may be rewritten without the others.
static llvm::IntEqClasses groupByPlan(const Surroundings &Facts) {
  unsigned Count = Facts.Cycles.size();
  llvm::IntEqClasses Groups(Count + Facts.Kernels.size());
  for (auto [Index, Cycle] : llvm::enumerate(Facts.Cycles)) {
    for (unsigned Kernel : Cycle.Kernels)
      Groups.join(Index, Count + Kernel);
    for (unsigned Inner : Cycle.Reaches)
      Groups.join(Index, Inner);
  }
  Groups.compress();
  return Groups;
}

static std::string quoteAll(ArrayRef<std::string> Names) {
  return "'" + llvm::join(Names, "', '") + "'";
}

/// clangd takes the text of a note with a fix for the title of its action.
void DeviceRecursionCheck::offerQuickFix(const Twine &Title,
                                         const Fixes &ByFile,
                                         SourceLocation Loc) {
  for (const auto &[Path, Hints] : ByFile)
    if (!Host->getSourceManager().isInMainFile(
            Hints.front().RemoveRange.getBegin())) {
      diag(Loc, "its rewrite changes '%0' too, so run 'unrecurse-tidy --fix'",
           DiagnosticIDs::Note)
          << Path;
      return;
    }
  if (!ByFile.empty())
    diag(Loc, "%0", DiagnosticIDs::Note)
        << Title.str() << ArrayRef(ByFile.begin()->second);
}

void DeviceRecursionCheck::report(const Findings &Found, LocationMap &Places) {
  const UnitResult &Unit = Found.Units.front();
  for (const Message &Problem : Unit.Errors)
    diag(Places.map(Problem.Loc), "%0") << Problem.Text;
  // As on the command line, bad input changes nothing.
  bool MayFix = !Unit.IsUnfit && !HasBadOption;
  auto HasFix = [&](const CycleResult &Cycle) {
    return Cycle.Outcome == Outcome::Rewritten && MayFix;
  };
  llvm::IntEqClasses GroupOf = groupByPlan(Unit.Facts);
  // A fix keeps the loops that are there.
  auto FixesWith = [&](llvm::function_ref<bool(unsigned Group)> IsWanted) {
    llvm::BitVector IsStored(GroupOf.getNumClasses());
    for (const CycleResult &Cycle : Unit.Cycles)
      if (Cycle.HasStoredLoop)
        IsStored.set(GroupOf[Cycle.Index]);
    std::vector<const CycleResult *> Cycles;
    for (const CycleResult &Cycle : Unit.Cycles)
      if (HasFix(Cycle) &&
          (IsStored[GroupOf[Cycle.Index]] || IsWanted(GroupOf[Cycle.Index])))
        Cycles.push_back(&Cycle);
    return MayFix ? fixesFor(Cycles, Found.Sources, Places) : Fixes();
  };

  // clang-tidy applies all fixes at once, so each file's go with one warning.
  // That is in the file if it can be, as a header's warnings are merged.
  Fixes Left = areDiagsSelfContained()
                   ? Fixes()
                   : FixesWith([](unsigned) { return true; });
  auto Take = [&](const std::string &Path, std::vector<FixItHint> &Hints) {
    if (auto Own = Left.extract(Path))
      llvm::append_range(Hints, Own.mapped());
  };
  for (const StaleCode &Code : Found.Stale) {
    SourceLocation Loc = Places.map(Code.File, Code.Offset);
    std::vector<FixItHint> Hints;
    Take(Code.File, Hints);
    diag(Loc, "%0") << Code.Text << ArrayRef(Hints);
    if (areDiagsSelfContained())
      offerQuickFix("generate the loops again",
                    FixesWith([](unsigned) { return false; }), Loc);
  }
  auto IsTold = [](const CycleResult &Cycle) {
    return Cycle.Outcome != Outcome::Skipped && !Cycle.HasStoredLoop;
  };
  auto Told = llvm::make_filter_range(Unit.Cycles, IsTold);
  std::map<const CycleResult *, std::vector<FixItHint>> HintsOf;
  for (auto Edits : {&CycleResult::Edits, &CycleResult::CallerEdits})
    for (const CycleResult &Cycle : Told)
      for (const FileEdit &Edit : Cycle.*Edits)
        Take(Edit.File, HintsOf[&Cycle]);

  for (const CycleResult &Cycle : Told) {
    SourceLocation Loc = Places.map(Cycle.Loc);
    auto Note = [&](const Message &Text) {
      SourceLocation At = Places.map(Text.Loc);
      diag(At.isValid() ? At : Loc, "%0", DiagnosticIDs::Note) << Text.Text;
    };
    diag(Loc, "%0 %plural{1:is|:are}1 recursive")
        << quoteAll(Cycle.Functions) << Cycle.Functions.size()
        << ArrayRef(HintsOf[&Cycle]);

    llvm::for_each(Cycle.Edges, Note);
    if (Cycle.Outcome == Outcome::Refused && !Cycle.Reason.empty())
      Note({Cycle.ReasonLoc, "it cannot be rewritten: " + Cycle.Reason});
    if (!Cycle.Remedy.empty())
      Note({Cycle.ReasonLoc, Cycle.Remedy});
    for (const Message &Warning : Unit.Warnings)
      if (Warning.Loc == Cycle.Loc)
        Note(Warning);
    if (!HasFix(Cycle) || !areDiagsSelfContained())
      continue;
    auto IsOwn = [&](unsigned Group) { return Group == GroupOf[Cycle.Index]; };
    std::vector<std::string> Names;
    for (const CycleResult &Other : Told)
      if (HasFix(Other) && IsOwn(GroupOf[Other.Index]))
        llvm::append_range(Names, Other.Functions);
    offerQuickFix("rewrite " + quoteAll(Names) + " without recursion",
                  FixesWith(IsOwn), Loc);
  }
}

namespace {

class Module : public tidy::ClangTidyModule {
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<DeviceRecursionCheck>(DeviceRecursionCheck::Name);
  }
};

} // namespace

static tidy::ClangTidyModuleRegistry::Add<Module>
    Registration("unrecurse", "Finds and rewrites recursion in device code.");

} // namespace unrecurse
