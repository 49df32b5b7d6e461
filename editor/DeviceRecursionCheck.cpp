// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Turns what a Session finds in a second parse into warnings and fixes.

#include "DeviceRecursionCheck.h"
#include "Reparse.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/Preprocessor.h"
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
  if (areDiagsSelfContained() && !Settings.seemsRecursive(*Match.Context))
    return;
  Settings.Declines = [&](const SourceManager &Second, SourceLocation Loc) {
    return isSilenced(LocationMap(Second, Sources).map(Loc));
  };
  UnitResult Found;
  SourceLocation Start = Sources.getLocForStartOfFile(Sources.getMainFileID());
  if (llvm::Expected<Unit> Input = unitOf(*Host)) {
    Findings All = Settings.run(*Input);
    Found = std::move(All.Units.front());
    for (const std::string &Note : All.UnusedChoices)
      diag(Start, "%0") << Note;
  } else {
    Found.fail(Input.takeError());
  }

  // If Clang cannot parse the file, it has said so itself.
  LocationMap Places(Found.Sources->get(), Sources);
  report(Found, Places);
  if (!Found.Failure.empty())
    diag(Start, "cannot look for recursion: %0") << Found.Failure;
}

static FixItHint toFix(const FileEdit &Change, LocationMap &Places) {
  const auto &[File, Edit] = Change;
  SourceLocation Begin = Places.map(File, Edit.Offset);
  return FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(Begin, Begin.getLocWithOffset(Edit.Length)),
      Edit.Text);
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
void DeviceRecursionCheck::offerQuickFix(ArrayRef<const CycleResult *> Group,
                                         SourceLocation Loc,
                                         LocationMap &Places) {
  std::vector<std::string> Names;
  std::set<FileEdit> Edits;
  for (const CycleResult *Cycle : Group) {
    llvm::append_range(Names, Cycle->Functions);
    Edits.insert(Cycle->Edits.begin(), Cycle->Edits.end());
    Edits.insert(Cycle->CallerEdits.begin(), Cycle->CallerEdits.end());
  }
  std::vector<FixItHint> Fixes;
  for (const FileEdit &Edit : Edits) {
    Fixes.push_back(toFix(Edit, Places));
    if (!Host->getSourceManager().isInMainFile(
            Fixes.back().RemoveRange.getBegin())) {
      diag(Loc, "its rewrite changes '%0' too, so run 'unrecurse-tidy --fix'",
           DiagnosticIDs::Note)
          << Edit.File;
      return;
    }
  }
  diag(Loc, "rewrite %0 without recursion", DiagnosticIDs::Note)
      << quoteAll(Names) << ArrayRef(Fixes);
}

void DeviceRecursionCheck::report(const UnitResult &Unit, LocationMap &Places) {
  for (const Message &Problem : Unit.Errors)
    diag(Places.map(Problem.Loc), "%0") << Problem.Text;
  // As on the command line, bad input changes nothing.
  auto HasFix = [&](const CycleResult &Cycle) {
    return Cycle.Outcome == Outcome::Rewritten && !Unit.IsUnfit &&
           !HasBadOption;
  };
  llvm::IntEqClasses GroupOf = groupByPlan(Unit.Facts);
  std::vector<std::vector<const CycleResult *>> Groups(GroupOf.getNumClasses());
  for (const CycleResult &Cycle : llvm::make_filter_range(Unit.Cycles, HasFix))
    Groups[GroupOf[Cycle.Index]].push_back(&Cycle);

  // clang-tidy applies all fixes at once, and would repeat the include.
  std::set<FileEdit> Offered;
  for (const CycleResult &Cycle : Unit.Cycles) {
    if (Cycle.Outcome == Outcome::Skipped)
      continue;
    SourceLocation Loc = Places.map(Cycle.Loc);
    auto Note = [&](const Message &Text) {
      SourceLocation At = Places.map(Text.Loc);
      diag(At.isValid() ? At : Loc, "%0", DiagnosticIDs::Note) << Text.Text;
    };
    std::vector<FixItHint> Fixes;
    if (HasFix(Cycle) && !areDiagsSelfContained())
      for (const FileEdit &Edit :
           llvm::concat<const FileEdit>(Cycle.Edits, Cycle.CallerEdits))
        if (Offered.insert(Edit).second)
          Fixes.push_back(toFix(Edit, Places));
    diag(Loc, "%0 %plural{1:is|:are}1 recursive")
        << quoteAll(Cycle.Functions) << Cycle.Functions.size()
        << ArrayRef(Fixes);

    llvm::for_each(Cycle.Edges, Note);
    if (Cycle.Outcome == Outcome::Refused && !Cycle.Reason.empty())
      Note({Cycle.ReasonLoc, "it cannot be rewritten: " + Cycle.Reason});
    if (!Cycle.Remedy.empty())
      Note({Cycle.ReasonLoc, Cycle.Remedy});
    for (const Message &Warning : Unit.Warnings)
      if (Warning.Loc == Cycle.Loc)
        Note(Warning);
    if (HasFix(Cycle) && areDiagsSelfContained())
      offerQuickFix(Groups[GroupOf[Cycle.Index]], Loc, Places);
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
