// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the stages on each cycle of a translation unit.

#include "unrecurse/Rewriting/UnitRewriter.h"
#include "BodyEdit.h"
#include "KernelEdit.h"
#include "RuntimeInclude.h"
#include "unrecurse/Analysis/Body/EvaluationOrder.h"
#include "unrecurse/Lowering/BodySet.h"
#include "unrecurse/Owners/Owners.h"
#include "unrecurse/Passes/Passes.h"
#include "unrecurse/Target/Gpu.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unrecurse {

using Status = CycleResult::Status;

static std::string quoted(const FunctionDecl *Function) {
  return "'" + Function->getQualifiedNameAsString() + "'";
}

Message describeCall(SourceLocation Loc, StringRef Caller, StringRef Callee,
                     bool IsIndirect) {
  return {Loc, llvm::formatv("'{0}' {1} '{2}' here", Caller,
                             IsIndirect ? "may call" : "calls", Callee)};
}

static CycleResult describeCycle(const Cycle &C, const SourceManager &SM) {
  CycleResult Result;
  Result.Loc = C.Members.front().Definition->getLocation();
  for (const CycleMember &Member : C.Members) {
    Result.Functions.push_back(Member.Definition->getQualifiedNameAsString());
    Result.Definitions.push_back(Member.Definition->getLocation());
  }
  // Instantiations repeat their template's calls.
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Seen;
  for (const CallEdge &Edge : C.Edges) {
    // The standard library takes a dozen calls to reach a destructor.
    if (SM.isInSystemHeader(Edge.Loc) &&
        SM.isInSystemHeader(Edge.Callee->getLocation()))
      continue;
    if (Seen.insert({Edge.Loc, Edge.Callee->getLocation()}).second)
      Result.Edges.push_back(describeCall(
          Edge.Loc, Edge.Caller->getQualifiedNameAsString(),
          Edge.Callee->getQualifiedNameAsString(), isIndirect(Edge.Kind)));
  }
  return Result;
}

/// Tells a cycle from every other in the program, overloads included.
static std::string signatureOf(const Cycle &C, const SourceManager &SM) {
  std::string Signature;
  for (const CycleMember &Member : C.Members) {
    const FunctionDecl *Function = Member.Definition;
    Signature += Function->getQualifiedNameAsString() +
                 Function->getType().getAsString();
    // These can share a name and a type with others.
    if (Function->isTemplated() ||
        Function->isFunctionTemplateSpecialization() ||
        Function->getParentFunctionOrMethod())
      Signature += llvm::formatv(
          "{0}:{1}", SM.getExpansionLineNumber(Function->getLocation()),
          SM.getExpansionColumnNumber(Function->getLocation()));
  }
  return Signature;
}

static void refuse(CycleResult &Result, const ir::Obstacle &Why) {
  Result.Outcome = Status::Refused;
  Result.Reason = {SourceLocation::getFromRawEncoding(Why.Loc), Why.Why};
  Result.Remedy = Why.Remedy;
}

static bool isRewrittenAlready(const CycleMember &Member,
                               const SourceManager &SM) {
  const FunctionDecl &Outermost = outermostFunction(*Member.Definition);
  StringRef Text =
      Lexer::getSourceText(SM.getExpansionRange(Outermost.getSourceRange()), SM,
                           Outermost.getLangOpts());
  return Text.contains("unrecurse::Stack<") ||
         Text.contains("unrecurse::Cycle<") ||
         Text.contains("unrecurse::Machine<") ||
         Text.contains("unrecurse::landsIn<") || Text.contains(ReleaseCall) ||
         StringRef(Member.Definition->getQualifiedNameAsString())
             .starts_with("unrecurse::");
}

/// A rewritten virtual cycle keeps its calls, for targets that were not seen.
static bool isRewrittenAlready(const Cycle &C, const SourceManager &SM) {
  return llvm::all_of(C.Members, [&](const CycleMember &Member) {
    return isRewrittenAlready(Member, SM);
  });
}

/// As when a class is added to a hierarchy that was rewritten in place.
static std::optional<ir::Obstacle> findRewrittenPart(const Cycle &C,
                                                     const SourceManager &SM) {
  for (const CycleMember &Member : C.Members)
    if (!Member.Definition->getParentFunctionOrMethod() &&
        isRewrittenAlready(Member, SM))
      return ir::Obstacle{
          Member.Definition->getLocation().getRawEncoding(),
          quoted(Member.Definition) + " was rewritten without the others",
          "rewrite the originals again, from a file that has the whole cycle"};
  return std::nullopt;
}

static bool isExcluded(const Cycle &C, const Options &Opts,
                       const SourceManager &SM) {
  return llvm::any_of(C.Members, [&](const CycleMember &Member) {
    return isExcluded(Member.Definition->getLocation(), SM, Opts);
  });
}

/// Compilers end a line there, and the stages that copy text do not.
static std::optional<ir::Obstacle>
findLoneReturn(const Cycle &C, UserFiles &Files, const SourceManager &SM) {
  for (const CycleMember &Member : C.Members) {
    FileID File =
        SM.getFileID(SM.getExpansionLoc(Member.Definition->getEndLoc()));
    if (SM.getFileEntryRefForID(File) &&
        Files[File].LoneReturnAt != StringRef::npos)
      return ir::Obstacle{
          SM.getComposedLoc(File, Files[File].LoneReturnAt).getRawEncoding(),
          "a line of its file ends in a carriage return alone",
          "save the file with LF or CRLF line endings"};
  }
  return std::nullopt;
}

static std::optional<SourceLocation>
findErrorIn(const Cycle &C, const BuildFacts &Build, const SourceManager &SM) {
  for (const CycleMember &Member : C.Members) {
    if (auto Error = Build.findErrorIn(Member.Definition->getSourceRange(), SM))
      return Error;
    if (Member.Definition->isInvalidDecl())
      return Member.Definition->getLocation();
  }
  return std::nullopt;
}

namespace {
struct Loops {
  std::unique_ptr<ir::Cycle> IR;
  std::vector<LoweredFunction> Functions;
};
} // namespace

/// A directive that cannot be read is an error of \p Unit.
static std::optional<ir::Obstacle> optimize(ir::Cycle &IR,
                                            const CycleLayout &Layout,
                                            const Options &Opts,
                                            UnitResult &Unit) {
  const CycleFacts &Facts = Layout.facts();
  PassOptions Passes = {Layout.cycle().Options, Opts.DisabledPasses,
                        !Facts.OnHost && !Facts.IsInOptiX};
  if (StringRef Text = Passes.Cycle.SmallestFirst;
      !Text.empty() && IR.isInPlace()) {
    ir::Function &F = IR.functions().front();
    if (llvm::Error Bad = readSize(F, Text).moveInto(Passes.Size))
      Unit.Errors.push_back({SourceLocation::getFromRawEncoding(F.Loc),
                             "cannot use 'smallest-first=" + Text.str() +
                                 "': " + toString(std::move(Bad))});
  }
  return runPasses(IR, Passes);
}

static std::variant<Loops, ir::Obstacle>
lowerMembers(const CycleLayout &Layout, const PreprocessorLog &Log,
             const BuildFacts &Build, const Configurations &Configs,
             const Options &Opts, UnitResult &Unit) {
  for (const CycleMember &Member : Layout.cycle().Members)
    if (Member.Definition->isMain())
      return ir::Obstacle{Member.Definition->getLocation().getRawEncoding(),
                          "C++ does not allow calls of 'main'",
                          "move its body into a function of another name"};
  if (std::optional<ir::Obstacle> Why = Layout.findObstacle())
    return *Why;
  Loops Lowered = {std::make_unique<ir::Cycle>()};
  Layout.describe(*Lowered.IR);
  for (unsigned Index = 0; Index != Layout.cycle().Members.size(); ++Index) {
    auto Outcome = lowerFunction({Layout, Index, Log, Build, Configs},
                                 Lowered.IR->addFunction());
    if (const auto *Why = std::get_if<ir::Obstacle>(&Outcome))
      return *Why;
    Lowered.Functions.push_back(std::get<LoweredFunction>(std::move(Outcome)));
  }
  if (std::optional<ir::Obstacle> Why =
          optimize(*Lowered.IR, Layout, Opts, Unit))
    return *Why;
  return Lowered;
}

/// A lone list or wrapper class is entered often and seldom nests, and only a
/// machine spares such calls the setting up of a stack. A class with several
/// calls is a tree, which is faster as a loop in place.
static bool suitsNativeEntry(const Cycle &C, const CycleFacts &Facts,
                             const ir::Function &F) {
  return !F.isPart() && Facts.OnDevice && C.Edges.size() == 1 &&
         C.Edges.front().Kind == CallKind::Virtual && !F.resumePoints().empty();
}

static std::variant<Loops, ir::Obstacle>
lowerCycle(const Cycle &C, const CycleFacts &Facts, const PreprocessorLog &Log,
           const BuildFacts &Build, const Configurations &Configs,
           const Options &Opts, UnitResult &Unit) {
  auto InPlace =
      lowerMembers({C, Facts, Build}, Log, Build, Configs, Opts, Unit);
  if (const auto *Lowered = std::get_if<Loops>(&InPlace);
      !Lowered || !suitsNativeEntry(C, Facts, Lowered->IR->functions().front()))
    return InPlace;
  auto InMachine = lowerMembers({C, Facts, Build, ir::Convention::Signatures},
                                Log, Build, Configs, Opts, Unit);
  if (const auto *Lowered = std::get_if<Loops>(&InMachine);
      Lowered && Lowered->IR->functions().front().Outermost)
    return InMachine;
  return InPlace;
}

/// All of a cycle's functions are rewritten, or none.
static void emitCycle(const Cycle &C, const Loops &Lowered,
                      const StackPlan &Plan, const PreprocessorLog &Log,
                      UserFiles &Files, CycleResult &Result) {
  std::vector<tooling::Replacement> All;
  std::vector<const ir::Function *> Functions;
  for (auto [Member, Loop] : llvm::zip(C.Members, Lowered.Functions)) {
    auto Edits = replaceBody(Member.Definition, Loop, Plan, Log, Files);
    if (const auto *Why = std::get_if<ir::Obstacle>(&Edits))
      return refuse(Result, *Why);
    llvm::append_range(All, std::get<0>(Edits));
    Functions.push_back(Loop.IR);
  }
  Result.Outcome = Status::Rewritten;
  Result.Edits = std::move(All);
  Result.Report = describe(Functions, Plan);
}

static void writeDestructors(const Cycle &C, const CycleAnalysis &Unit,
                             const BuildFacts &Build,
                             const PreprocessorLog &Log, UserFiles &Files,
                             CycleResult &Result) {
  auto Found = rewriteOwners(C, Unit, Build);
  if (const auto *Why = std::get_if<Obstacle>(&Found))
    return refuse(Result, *Why);
  const auto &[Edits, Report] = std::get<OwnerRewrite>(Found);
  Result.Outcome = Edits.empty() ? Status::Skipped : Status::Rewritten;
  if (Edits.empty())
    return;
  Result.Report = Report;
  // The cycle's bystanders stay as they are.
  Result.Loc = Edits.front().Destructor->getLocation();
  Result.Functions.clear();
  for (const DestructorEdit &Edit : Edits) {
    Result.Functions.push_back(Edit.Destructor->getQualifiedNameAsString());
    for (const auto &Change : {std::optional(Files[Edit.File].replace(
                                   Edit.Offset, Edit.Length, Edit.Text)),
                               includeRuntime(Edit.Edited, Log, Files)})
      if (Change && !llvm::is_contained(Result.Edits, *Change))
        Result.Edits.push_back(*Change);
  }
}

static UnitPlan plan(ArrayRef<PlanRequest> Requests, CycleAnalysis &Found,
                     const PreprocessorLog &Log, const BuildFacts &Build,
                     const Options &Opts) {
  if (Requests.empty())
    return {{}, std::vector<KernelPlan>(Found.Kernels.size())};
  bool IsCapped =
      Build.RegisterCap && largestBlockWith(*Build.RegisterCap) == LargestBlock;
  for (auto [Kernel, Facts] : llvm::zip(Found.Kernels, Found.Facts.Kernels))
    if (Facts.MayLoseBlockSizes)
      Facts.MayLoseBlockSizes = !IsCapped && !hasNvccBound(*Kernel, Log);
  return planUnit(Requests, Found.Facts, Opts, [&](const KernelFacts &Kernel) {
    return Build.NativeRegisters ? Build.NativeRegisters(Kernel.Symbol)
                                 : std::nullopt;
  });
}

static Message proposeStackLimit(const Cycle &C, const CycleResult &Result,
                                 unsigned Bytes) {
  return {
      C.Edges.front().Loc,
      llvm::formatv(
          "few frames of '{0}' fit on the stack beside virtual or indirect "
          "calls, and the rest are several times slower; if its calls nest, "
          "set cudaLimitStackSize to {1} and rewrite the original again",
          Result.Functions.front(), Bytes)};
}

UnitResult UnitRewriter::run(ASTContext &Context, const PreprocessorLog &Log,
                             const BuildFacts &Build,
                             llvm::function_ref<bool(CycleResult &)> Veto) {
  const SourceManager &SM = Context.getSourceManager();
  CycleAnalysis Found = analyzeCycles(Context, Build, Opts);
  UnitResult Unit;
  UserFiles Files(SM, Context.getLangOpts(), Build);
  for (const auto &[Loc, Text] : Found.DirectiveErrors)
    Unit.Errors.push_back({Loc, Text});
  for (const FunctionDecl *Template : Found.UninstantiatedTemplates)
    Unit.Remarks.push_back(
        {Template->getLocation(),
         quoted(Template) + " may be recursive, but is not instantiated here; "
                            "to rewrite it, give a file that uses it"});

  std::vector<Loops> Lowered(Found.Cycles.size());
  BodySet Bodies(SM);
  Configurations Configs(Context, Log, Build);
  std::vector<CycleResult> Results;
  std::vector<PlanRequest> Requests;
  for (auto [C, Facts, Loop] :
       llvm::zip(Found.Cycles, Found.Facts.Cycles, Lowered)) {
    CycleResult &Result = Results.emplace_back(describeCycle(C, SM));
    Result.Index = Results.size() - 1;
    Requests.push_back({signatureOf(C, SM), C.Options});
    // Clang rejects some device uses of an owner that nvcc takes.
    bool IsOwner = Facts.OnHost && goesThroughOwner(C);
    if (C.Options.Skip || isExcluded(C, Opts, SM) ||
        isRewrittenAlready(C, SM)) {
      Result.Outcome = Status::Skipped;
    } else if (Veto && Veto(Result)) {
      Result.Outcome = Status::Refused;
    } else if (std::optional<SourceLocation> Error = findErrorIn(C, Build, SM);
               Error && !IsOwner) {
      Unit.Errors.push_back({*Error, "cannot rewrite '" +
                                         Result.Functions.front() +
                                         "', because it has an error"});
    } else if (auto Return = findLoneReturn(C, Files, SM)) {
      refuse(Result, *Return);
    } else if (auto Overlap = Bodies.findOverlap(C.Members)) {
      refuse(Result, *Overlap);
    } else if (IsOwner) {
      writeDestructors(C, Found, Build, Log, Files, Result);
    } else if (auto Rewritten = findRewrittenPart(C, SM)) {
      refuse(Result, *Rewritten);
    } else if (auto Outcome =
                   lowerCycle(C, Facts, Log, Build, Configs, Opts, Unit);
               auto *Why = std::get_if<ir::Obstacle>(&Outcome)) {
      refuse(Result, *Why);
    } else {
      Loop = std::get<Loops>(std::move(Outcome));
      Bodies.add(C.Members);
      FrameShape &Shape = Requests.back().Shape.emplace();
      for (const LoweredFunction &Function : Loop.Functions) {
        Shape.include(measureFrames(*Function.IR));
        // Where its guard fails, a function calls the others from outside.
        Facts.MayBeReentered |=
            Function.IR->isPart() && !Function.Conditions.empty();
        if (Opts.PrintIR)
          Function.IR->print(llvm::errs());
      }
    }
  }

  UnitPlan Plans = plan(Requests, Found, Log, Build, Opts);
  for (auto [C, Loop, Plan, Result] :
       llvm::zip(Found.Cycles, Lowered, Plans.Stacks, Results)) {
    if (Loop.IR)
      emitCycle(C, Loop, Plan, Log, Files, Result);
    if (Result.Outcome == Status::Rewritten && Plan.ServesHost)
      for (SourceLocation Loc : findOpenOrders(C))
        Unit.Warnings.push_back(
            {Loc, "one operand here changes what another uses; the loop takes "
                  "them from left to right, and g++ may not, so give the first "
                  "a statement of its own"});
    if (Result.Report.Stack && Plan.ServesDevice &&
        C.Options.Stack != StackKind::Auto && Plan.Kind != C.Options.Stack)
      Unit.Warnings.push_back(
          {Result.Loc, "'" + Result.Functions.front() +
                           "' gets a local stack, because " + Plan.Reason});
    if (Result.Report.Stack && Plan.ServesDevice && Plan.BetterStackLimit)
      Unit.Remarks.push_back(
          proposeStackLimit(C, Result, *Plan.BetterStackLimit));
    if (!isRewrittenAlready(C, SM))
      Unit.Cycles.push_back(std::move(Result));
  }
  Unit.Facts = std::move(Found.Facts);
  editKernels(Found.Kernels, Plans, Opts, Log, Files, Unit);
  Unit.Links = std::move(Found.Links);
  return Unit;
}

} // namespace unrecurse
