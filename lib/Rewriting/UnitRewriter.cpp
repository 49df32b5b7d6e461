// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the stages on each cycle of a translation unit.

#include "unrecurse/Rewriting/UnitRewriter.h"
#include "BodyEdit.h"
#include "unrecurse/Passes/Passes.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace unrecurse {

using Status = CycleResult::Status;

static std::string quoted(const FunctionDecl *Function) {
  return "'" + Function->getQualifiedNameAsString() + "'";
}

static CycleResult describeCycle(const Cycle &C) {
  CycleResult Result;
  Result.Loc = C.Members.front().Definition->getLocation();
  for (const CycleMember &Member : C.Members)
    Result.Functions.push_back(Member.Definition->getQualifiedNameAsString());
  // Instantiations repeat their template's calls.
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Seen;
  for (const CallEdge &Edge : C.Edges) {
    bool IsCertain =
        Edge.Kind == CallKind::Direct || Edge.Kind == CallKind::Implicit;
    if (Seen.insert({Edge.Loc, Edge.Callee->getLocation()}).second)
      Result.Edges.push_back(
          {Edge.Loc, quoted(Edge.Caller) +
                         (IsCertain ? " calls " : " may call ") +
                         quoted(Edge.Callee) + " here"});
  }
  return Result;
}

static void refuse(CycleResult &Result, const ir::Obstacle &Why) {
  Result.Outcome = Status::Refused;
  Result.Reason = {SourceLocation::getFromRawEncoding(Why.Loc), Why.Why};
  Result.Remedy = Why.Remedy;
}

/// Why a cycle that is not plain self-recursion stays as it is.
static ir::Obstacle whyNotSelfRecursion(const Cycle &C) {
  auto Find = [&](CallKind Kind) {
    auto It = llvm::find_if(C.Edges, [&](auto &E) { return E.Kind == Kind; });
    return It == C.Edges.end() ? 0 : It->Loc.getRawEncoding();
  };
  if (unsigned Loc = Find(CallKind::Pointer))
    return {Loc, "it goes through a function pointer",
            "call the function by its name"};
  if (unsigned Loc = Find(CallKind::Implicit))
    return {Loc, "it goes through a constructor, a destructor or a default",
            "move the recursion into a function that calls itself"};
  if (unsigned Loc = Find(CallKind::Virtual))
    return {Loc, "it goes through a virtual call",
            "mark the class 'final', or dispatch on a tag in one function"};
  return {C.Edges.front().Loc.getRawEncoding(),
          "it goes through more than one function",
          "merge them into one function that calls itself"};
}

static bool isExcluded(const Cycle &C, const Options &Opts,
                       const SourceManager &SM) {
  return llvm::any_of(C.Members, [&](const CycleMember &Member) {
    OptionalFileEntryRef File = SM.getFileEntryRefForID(
        SM.getFileID(SM.getExpansionLoc(Member.Definition->getLocation())));
    return File && (Opts.excludes(File->getName()) ||
                    Opts.excludes(SM.getFileManager().getCanonicalName(*File)));
  });
}

static std::optional<SourceLocation>
findErrorIn(const Cycle &C, const BuildFacts &Build, const SourceManager &SM) {
  for (const CycleMember &Member : C.Members) {
    CharSourceRange Range =
        SM.getExpansionRange(Member.Definition->getSourceRange());
    for (SourceLocation Error : Build.Errors)
      if (Error.isValid() && SM.isPointWithin(SM.getExpansionLoc(Error),
                                              Range.getBegin(), Range.getEnd()))
        return Error;
    if (Member.Definition->isInvalidDecl())
      return Member.Definition->getLocation();
  }
  return std::nullopt;
}

static std::variant<LoweredFunction, ir::Obstacle>
optimize(const LoweringInput &Input) {
  auto Outcome = lowerFunction(Input);
  if (auto *Lowered = std::get_if<LoweredFunction>(&Outcome))
    if (std::optional<ir::Obstacle> Why = runPasses(*Lowered->IR))
      return *Why;
  return Outcome;
}

UnitRewriter::UnitRewriter(Preprocessor &PP, const Options &Opts)
    : Opts(Opts), Log(std::make_unique<PreprocessorLog>(PP)) {}

UnitRewriter::~UnitRewriter() = default;

UnitResult UnitRewriter::run(ASTContext &Context, const BuildFacts &Build) {
  const SourceManager &SM = Context.getSourceManager();
  CycleAnalysis Found = analyzeCycles(Context, Build, Opts.Defaults);
  UnitResult Unit;
  for (const auto &[Loc, Text] : Found.DirectiveErrors)
    Unit.Errors.push_back({Loc, Text});
  for (const FunctionDecl *Template : Found.UninstantiatedTemplates)
    Unit.Remarks.push_back(
        {Template->getLocation(),
         quoted(Template) + " may be recursive, but is not instantiated here; "
                            "to rewrite it, give a file that uses it"});

  std::vector<LoweredFunction> Loops(Found.Cycles.size());
  std::vector<PlanRequest> Requests;
  for (auto [C, Facts, Loop] :
       llvm::zip(Found.Cycles, Found.Facts.Cycles, Loops)) {
    CycleResult &Result = Unit.Cycles.emplace_back(describeCycle(C));
    Requests.push_back({Result.Functions.front(), C.Options});
    if (C.Options.Skip || isExcluded(C, Opts, SM)) {
      Result.Outcome = Status::Skipped;
    } else if (std::optional<SourceLocation> Error =
                   findErrorIn(C, Build, SM)) {
      Unit.Errors.push_back({*Error, "cannot rewrite '" +
                                         Result.Functions.front() +
                                         "', because it has an error"});
    } else if (!C.isSelfRecursion()) {
      refuse(Result, whyNotSelfRecursion(C));
    } else if (auto Outcome = optimize({C.Members.front(), C.Edges, *Log, Build,
                                        Facts.SharedWithOtherFiles});
               auto *Why = std::get_if<ir::Obstacle>(&Outcome)) {
      refuse(Result, *Why);
    } else {
      Loop = std::get<LoweredFunction>(std::move(Outcome));
      Requests.back().Shape = measureFrames(*Loop.IR);
      if (Opts.PrintIR)
        Loop.IR->print(llvm::errs());
    }
  }

  std::vector<StackPlan> Plans = planStacks(Requests, Found.Facts);
  for (auto [C, Loop, Plan, Result] :
       llvm::zip(Found.Cycles, Loops, Plans, Unit.Cycles)) {
    if (!Loop.IR)
      continue;
    auto Edits =
        replaceBody(C.Members.front().Definition, Loop, Plan, *Log, Build);
    if (const auto *Why = std::get_if<ir::Obstacle>(&Edits)) {
      refuse(Result, *Why);
      continue;
    }
    Result.Outcome = Status::Rewritten;
    Result.Edits = std::get<0>(std::move(Edits));
    Result.Report = describe(*Loop.IR, Plan);
    if (C.Options.Stack == StackKind::Shared &&
        Result.Report.Stack == StackKind::Local)
      Unit.Warnings.push_back(
          {Result.Loc, "'" + Result.Functions.front() +
                           "' gets a local stack, because " + Plan.Reason});
  }
  return Unit;
}

} // namespace unrecurse
