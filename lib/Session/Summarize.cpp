// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Takes each cycle of a unit as far as it can go without a plan.

#include "Screening.h"
#include "UnitChoices.h"
#include "unrecurse/Analysis/Body/DecidingAliases.h"
#include "unrecurse/Analysis/Body/EvaluationOrder.h"
#include "unrecurse/Lowering/BodySet.h"
#include "unrecurse/Owners/Owners.h"
#include "unrecurse/Passes/Passes.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Source/Guards.h"
#include "unrecurse/Source/RawLexer.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unrecurse {

using Status = CycleResult::Status;

Message describeCall(SourceLocation Loc, StringRef Caller, StringRef Callee,
                     bool IsIndirect) {
  return {Loc, llvm::formatv("'{0}' {1} '{2}' here", Caller,
                             IsIndirect ? "may call" : "calls", Callee)};
}

static CycleSummary describeCycle(const Cycle &C, const SourceManager &SM) {
  CycleSummary Summary = {.FirstCall = C.Edges.front().Loc};
  CycleResult &Result = Summary.Result;
  Result.Loc = Result.ReasonLoc = C.Members.front().Definition->getLocation();
  for (const CycleMember &Member : C.Members) {
    Result.Functions.push_back(Member.Definition->getQualifiedNameAsString());
    auto [File, Offset] =
        SM.getDecomposedExpansionLoc(Member.Definition->getLocation());
    Summary.Definitions.emplace(realPath(nameOf(SM, File)), Offset);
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
  return Summary;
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

/// Whether \p Kernel has an attribute that only nvcc knows, which bounds its
/// registers and cannot stand beside another bound.
static bool hasNvccBound(const FunctionDecl &Kernel,
                         const PreprocessorLog &Log) {
  auto IsInHead = [](const Token &Next) {
    return !Next.isOneOf(tok::semi, tok::l_brace, tok::r_brace);
  };
  auto IsBound = [](const Token &Paren, const Token &Name) {
    return Paren.is(tok::l_paren) && Name.is(tok::identifier) &&
           llvm::is_contained({"maxnreg", "local_maxnreg", "block_size"},
                              Name.getIdentifierInfo()->getName());
  };
  return llvm::any_of(Kernel.redecls(), [&](const FunctionDecl *Declared) {
    std::optional<unsigned> Name = Log.find(Declared->getLocation());
    if (!Name)
      return false;
    auto Before = llvm::reverse(Log.tokens().take_front(*Name));
    auto Start = llvm::find_if_not(Before, IsInHead);
    return std::adjacent_find(Before.begin(), Start, IsBound) != Start;
  });
}

static size_t gistOf(ArrayRef<FileEdit> Edits, size_t Gist) {
  for (const auto &[File, Edit] : Edits)
    Gist = llvm::hash_combine(Gist, File, Edit.Offset, Edit.Length, Edit.Text);
  return Gist;
}

/// Sizes are left out, as a plan can allow for the largest.
static size_t gistOf(const CycleSummary &Cycle, const CycleFacts &Facts) {
  StackPlan Plan = {.Shape = {.FrameBytes = WordBytes},
                    .Id = llvm::djbHash(Cycle.Request.Name),
                    .ServesHost = Facts.OnHost,
                    .ServesDevice = Facts.OnDevice};
  size_t Gist = 1;
  for (const BodySite &Site : Cycle.Bodies) {
    auto Body = replaceBody(*Cycle.IR, Plan, Site);
    if (!std::holds_alternative<BodyEdits>(Body))
      return 0;
    Gist = gistOf(std::get<BodyEdits>(Body).Edits, Gist);
  }
  return Gist;
}

namespace {

class Summarizer {
public:
  Summarizer(ASTContext &Context, const BuildFacts &Build,
             const PreprocessorLog &Log, const Options &Opts,
             UnitSummary &Summary)
      : SM(Context.getSourceManager()), Build(Build), Log(Log), Opts(Opts),
        Summary(Summary), Found(analyzeCycles(Context, Build, Opts)),
        Configs(Context, Log, Build) {
    FunctionSet Apart;
    for (auto [C, Facts] : llvm::zip_equal(Found.Cycles, Found.Facts.Cycles))
      if (C.IsFamily && !takesOneLoop(C, Facts))
        for (const CycleMember &Member : C.Members)
          Apart.insert(Member.Definition);
    if (!Apart.empty())
      Found = analyzeCycles(Context, Build, Opts, Apart);
  }

  void run(UnitChoices &Chosen, llvm::function_ref<bool(CycleResult &)> Veto);

private:
  bool takesOneLoop(const Cycle &Family, const CycleFacts &Facts);
  void addEntries(const CycleLayout &Layout, CycleSummary &Into);
  std::optional<ir::Obstacle> prepare(const Cycle &C, CycleFacts &Facts,
                                      CycleSummary &Into);
  std::optional<ir::Obstacle> prepareOwners(const Cycle &C, CycleSummary &Into);
  std::optional<ir::Obstacle> lower(const Cycle &C, const CycleFacts &Facts,
                                    const Options &With, CycleSummary &Into);
  std::variant<LoweredCycle, ir::Obstacle> optimize(const CycleLayout &Layout,
                                                    const Options &With);
  void remarkOnLibraries(const Cycle &C, ArrayRef<LoweredFunction> Functions);
  std::optional<ir::Obstacle>
  shareConditions(const Cycle &C, bool IsSplit,
                  MutableArrayRef<LoweredFunction> Functions);
  void addKernels();

  const SourceManager &SM;
  const BuildFacts &Build;
  const PreprocessorLog &Log;
  const Options &Opts;
  UnitSummary &Summary;
  CycleAnalysis Found;
  Configurations Configs;
  // Lines are marked in copies, which only the parsed command compiles.
  Guards Relied{Log, *Build.Target, /*KnowsFlags=*/Build.MarksLines};
  BodySet Bodies{SM};
  SiteFinder Sites{Log, Build, Summary.Includes};
};

} // namespace

std::optional<ir::Obstacle> Summarizer::prepareOwners(const Cycle &C,
                                                      CycleSummary &Into) {
  auto Written = rewriteOwners(C, Found, Build);
  if (const auto *Why = std::get_if<ir::Obstacle>(&Written))
    return *Why;
  const auto &[Edits, Report] = std::get<OwnerRewrite>(Written);
  CycleResult &Result = Into.Result;
  Result.Outcome = Edits.empty() ? Status::Skipped : Status::Rewritten;
  if (Edits.empty())
    return std::nullopt;
  Result.Plan = Report;
  // The cycle's bystanders stay as they are.
  Result.Loc = Edits.front().Destructor->getLocation();
  Result.Functions.clear();
  for (const auto &[Destructor, Edited, File, Offset, Length, Text] : Edits) {
    Result.Functions.push_back(Destructor->getQualifiedNameAsString());
    Result.Edits.push_back(Sites.file(File).site(Offset, Length).fill(Text));
    Into.Includes.push_back(Sites.include(*Edited));
  }
  Into.Gist = Into.UnsharedGist = gistOf(Result.Edits, 1);
  return std::nullopt;
}

std::variant<LoweredCycle, ir::Obstacle>
Summarizer::optimize(const CycleLayout &Layout, const Options &With) {
  auto Outcome = lowerCycle(Layout, Log, Build, Configs);
  if (std::holds_alternative<ir::Obstacle>(Outcome))
    return Outcome;
  ir::Cycle &IR = *std::get<LoweredCycle>(Outcome).IR;
  PassOptions Passes = {Layout.cycle().Options, With.DisabledPasses,
                        !Layout.facts().OnHost &&
                            Layout.facts().Target->IsTuned};
  if (StringRef Text = Passes.Cycle.SmallestFirst;
      !Text.empty() && IR.isInPlace()) {
    ir::Function &F = IR.functions().front();
    if (llvm::Error Bad = readSize(F, Text).moveInto(Passes.Size))
      Summary.Result.Errors.push_back(
          {SourceLocation::getFromRawEncoding(F.Loc),
           "cannot use 'smallest-first=" + Text.str() +
               "': " + toString(std::move(Bad))});
  }
  if (std::optional<ir::Obstacle> Why = runPasses(IR, Passes))
    return *Why;
  return Outcome;
}

/// A lone wrapper class is entered often and seldom nests, and only a machine
/// spares such calls the setting up of a stack.
static bool suitsNativeEntry(const Cycle &C, const CycleFacts &Facts,
                             const ir::Function &F) {
  return !F.isPart() && Facts.OnDevice && C.Edges.size() == 1 &&
         C.Edges.front().Kind == CallKind::Virtual && !F.IsSpecialMember &&
         !F.resumePoints().empty();
}

/// A cycle's functions run each other's code, so they share their conditions.
/// Only a split machine can do without a function whose own guard fails.
std::optional<ir::Obstacle>
Summarizer::shareConditions(const Cycle &C, bool IsSplit,
                            MutableArrayRef<LoweredFunction> Functions) {
  std::vector<std::string> Conditions;
  Guards::Needs Needs = {.ExactAliases = findDecidingAliases(C)};
  for (const LoweredFunction &Function : Functions)
    llvm::append_range(Needs.Skipped, Function.ExcludedBranches);
  for (const CycleMember &Member : C.Members)
    if (auto Why = Member.Definition->isDefaulted()
                       ? std::nullopt
                       : Relied.add(*Member.Definition, Needs, Conditions))
      return Why;
  for (const LoweredFunction &Function : Functions) {
    if (IsSplit || Function.Conditions.empty())
      continue;
    const FunctionDecl *Own = C.Members[Function.IR->Index].Definition;
    for (const CycleMember &Other : C.Members)
      if (auto Why = Other.Definition == Own
                         ? std::nullopt
                         : Relied.checkRepeatable(*Own, *Other.Definition))
        return Why;
    llvm::append_range(Conditions, Function.Conditions);
  }
  for (LoweredFunction &Function : Functions)
    for (const std::string &Condition : Conditions)
      if (!llvm::is_contained(Function.Conditions, Condition))
        Function.Conditions.push_back(Condition);
  return std::nullopt;
}

/// The functions of a class that varies are assumed to keep every address.
void Summarizer::remarkOnLibraries(const Cycle &C,
                                   ArrayRef<LoweredFunction> Functions) {
  for (const LoweredFunction &Function : Functions) {
    const FunctionDecl *Own = C.Members[Function.IR->Index].Definition;
    for (SourceRange Branch : Function.ExcludedBranches)
      if (!SM.isWrittenInSameFile(Branch.getBegin(), Own->getLocation()))
        return Summary.Result.Remarks.push_back(
            {Branch.getBegin(),
             "the loop of '" + Own->getQualifiedNameAsString() +
                 "' may be slow, as this header's classes differ between "
                 "configurations; if it is a library's, include it with "
                 "-isystem"});
  }
}

std::optional<ir::Obstacle> Summarizer::lower(const Cycle &C,
                                              const CycleFacts &Facts,
                                              const Options &With,
                                              CycleSummary &Into) {
  auto Outcome = optimize({C, Facts, Build, Configs}, With);
  if (const auto *Why = std::get_if<ir::Obstacle>(&Outcome))
    return *Why;
  const ir::Function &First =
      std::get<LoweredCycle>(Outcome).IR->functions().front();
  bool IsCramped = !First.isPart() && !Facts.SharedWithOtherFiles &&
                   !Facts.OnHost && C.Options.Stack == StackKind::Auto &&
                   !C.Options.MaxDepth && !C.Options.CopiedLevels &&
                   C.Options.SmallestFirst.empty() &&
                   needsRoom(measureFrames(First), Facts, Found.Facts);
  if (IsCramped || suitsNativeEntry(C, Facts, First)) {
    auto InMachine =
        optimize({C, Facts, Build, Configs, ir::Convention::Signatures}, With);
    if (const auto *Lowered = std::get_if<LoweredCycle>(&InMachine);
        Lowered && (IsCramped || Lowered->IR->functions().front().Outermost))
      Outcome = std::move(InMachine);
  }
  auto &[IR, Functions] = std::get<LoweredCycle>(Outcome);
  if (auto Why = shareConditions(C, IR->IsSplit, Functions))
    return Why;
  Into.IR = std::move(IR);
  FrameShape &Shape = Into.Request.Shape.emplace();
  for (const LoweredFunction &Function : Functions)
    Shape.include(measureFrames(*Function.IR));
  if (Shape.PinnedBytes != 0)
    remarkOnLibraries(C, Functions);
  for (ArrayRef<LoweredFunction> Rest = Functions; !Rest.empty();) {
    auto DefinitionOf = [&](const LoweredFunction &Function) {
      return C.Members[Function.IR->Index].Definition;
    };
    const FunctionDecl *Definition = DefinitionOf(Rest.front());
    ArrayRef<LoweredFunction> Own =
        Rest.take_while([&](const LoweredFunction &Next) {
          return DefinitionOf(Next) == Definition;
        });
    Rest = Rest.drop_front(Own.size());
    Into.Bodies.push_back(Sites.body(*Definition, Own));
    // A class may get a member before its function is defined.
    Into.Includes.push_back(
        Sites.include(Own.front().Opening || Definition->isDefaulted()
                          ? *Definition->getFirstDecl()
                          : *Definition));
  }
  if (Build.HasOtherUnits)
    Into.Gist = Into.UnsharedGist = gistOf(Into, Facts);
  CycleLayout Layout(C, Facts, Build, Configs);
  addEntries(Layout, Into);
  if (!With.DisabledPasses.contains(Pass::Leaves) && Facts.Target->IsTuned)
    Into.Leaves = Layout.listLeaves(Configs, Log);
  if (!llvm::all_of(llvm::make_second_range(Into.Leaves), std::ranges::empty))
    Into.IR->Optimizations.insert(nameOf(Pass::Leaves).str());
  if (C.IsFamily)
    Into.IR->Optimizations.insert(nameOf(Pass::Families).str());
  return std::nullopt;
}

/// A caller can name a machine only if that is there whenever the caller is.
void Summarizer::addEntries(const CycleLayout &Layout, CycleSummary &Into) {
  const Cycle &C = Layout.cycle();
  if (Into.IR->isInPlace() || Layout.isSplit() || Layout.facts().OnHost ||
      C.IsByInstance || Layout.isSharedWithOtherFiles() ||
      C.Options.Stack >= StackKind::Block ||
      llvm::any_of(llvm::zip_equal(Into.IR->functions(), Into.Bodies),
                   [](const auto &Pair) {
                     const auto &[F, Site] = Pair;
                     return F.Outermost || Site.Constant ||
                            !Site.Conditions.empty();
                   }))
    return;
  for (const Alternatives &Choice : C.Entries)
    if (mayEdit(Choice.Caller->getLocation(), SM, Opts) &&
        !Build.findErrorIn(Choice.Caller->getSourceRange(), SM) &&
        !isInHeader(*Choice.Caller))
      if (std::optional<EntrySite> Site =
              Sites.entry(Choice, Layout, Configs)) {
        Into.Entries.push_back(std::move(*Site));
        Into.IR->Optimizations.insert(nameOf(Pass::FirstCalls).str());
      }
}

/// Whatever stands in a family's way, its cycles can still be loops of their
/// own.
bool Summarizer::takesOneLoop(const Cycle &Family, const CycleFacts &Facts) {
  CycleSummary Trial;
  // Many arms that each ran the whole loop would be slower than before.
  auto CountWide = [](const auto &Entries) {
    return llvm::count_if(Entries, [](const auto &Entry) {
      return Entry.Arms.size() > MaxFamilyEntries;
    });
  };
  return !Facts.MayBeReentered && !Facts.SharedWithOtherFiles &&
         !Facts.OnHost && !findErrorIn(Family, Build, SM) &&
         !findRewrittenPart(Family, SM) && !lower(Family, Facts, Opts, Trial) &&
         !Trial.IR->IsSplit && Trial.Bodies.front().Conditions.empty() &&
         CountWide(Trial.Entries) == CountWide(Family.Entries) &&
         gistOf(Trial, Facts);
}

std::optional<ir::Obstacle>
Summarizer::prepare(const Cycle &C, CycleFacts &Facts, CycleSummary &Into) {
  // Clang rejects some device uses of an owner that nvcc takes.
  bool IsOwner = Facts.OnHost && goesThroughOwner(C);
  if (std::optional<SourceLocation> Error = findErrorIn(C, Build, SM);
      Error && !IsOwner) {
    Summary.Result.Errors.push_back({*Error, "cannot rewrite '" +
                                                 Into.Result.Functions.front() +
                                                 "', because it has an error"});
    return std::nullopt;
  }
  if (!C.Members.front().Definition->getLangOpts().CPlusPlus11)
    return obstacle(Into.Result.Loc, "its loop needs C++11",
                    "compile with -std=c++11 or later");
  if (auto Return = findLoneReturn(C, Sites, SM))
    return Return;
  if (auto Overlap = Bodies.findOverlap(C.Members))
    return Overlap;
  if (IsOwner)
    return prepareOwners(C, Into);
  if (auto Rewritten = findRewrittenPart(C, SM))
    return Rewritten;
  std::optional<ir::Obstacle> Why = lower(C, Facts, Opts, Into);
  std::optional<Cycle> Split = Why ? splitByInstance(C) : std::nullopt;
  // What is wrong with the text tells more than why it cannot be split.
  if (Split && (!CycleLayout(*Split, Facts, Build, Configs).findObstacle() ||
                CycleLayout(C, Facts, Build, Configs).findObstacle())) {
    // An instantiation that keeps its body may lead from one cycle to another.
    Facts.MayBeReentered |= C.Components > 1;
    Why = lower(*Split, Facts, Opts, Into);
  }
  if (Why)
    return Why;

  Into.Result.Outcome = Status::Rewritten;
  Bodies.add(C.Members);
  // Where its guard fails, a function calls the others from outside.
  for (const BodySite &Site : Into.Bodies)
    Facts.MayBeReentered |= !Into.IR->isInPlace() && !Site.Conditions.empty();
  if (llvm::raw_string_ostream OS(Summary.Result.IR); Opts.PrintIR)
    Into.IR->print(OS);
  // Another unit may not be free to use the lanes of a warp.
  if (Build.HasOtherUnits && Into.Request.Shape->SharesCalls) {
    Options Unshared = Opts;
    Unshared.DisabledPasses.insert(Pass::WorkSharing);
    CycleSummary Other = {.Request = {Into.Request.Name}};
    lower(Split ? *Split : C, Facts, Unshared, Other);
    Into.UnsharedGist = Other.Gist;
  }
  return std::nullopt;
}

void Summarizer::addKernels() {
  const auto &[File, Flags, Tools] = *Summary.Input;
  UnitRequest Unit = {{}, {}, std::vector<KernelRequest>(Found.Kernels.size())};
  std::vector<bool> ReachesCycle(Found.Kernels.size());
  for (auto [Cycle, Facts] :
       llvm::zip_equal(Summary.Cycles, Found.Facts.Cycles)) {
    Unit.Cycles.push_back(Cycle.Request);
    for (unsigned K : Facts.Kernels)
      ReachesCycle[K] = true;
  }
  std::optional<unsigned> Cap = registerCap(Flags);
  for (auto [K, Kernel] : llvm::enumerate(Found.Kernels))
    if (Found.Cycles.empty() ||
        (Cap &&
         Build.Target->largestBlockWith(*Cap) == Build.Target->LargestBlock) ||
        hasNvccBound(*Kernel, Log))
      Found.Facts.Kernels[K].MayLoseBlockSizes =
          Found.Facts.Kernels[K].TakesBound = false;
  Unit.Facts = Found.Facts;
  findBlocksAtRisk(Unit, nativeRegisters(File, Flags, Tools));

  for (auto [K, Kernel] : llvm::enumerate(Found.Kernels)) {
    KernelSite &Site =
        Summary.Kernels.emplace_back(KernelSite{Unit.Kernels[K]});
    Site.Request.Key =
        placeOf(SM, Kernel->getLocation()) + Kernel->getQualifiedNameAsString();
    Site.Request.MayNeedAnyBlock |= Kernel->isTemplated() &&
                                    !Opts.WholeProgram &&
                                    !SM.isInMainFile(Kernel->getLocation());
    if (ReachesCycle[K])
      Sites.kernel(*Kernel, Opts, Site);
  }
  if (!llvm::is_contained(ReachesCycle, true))
    return;
  const UserFile &Main = Sites.file(SM.getMainFileID());
  Summary.EndsLine = Main.Text.ends_with("\n");
  for (RawLexer Words(Main.Text); Words.next();)
    if (isEndingMacro(Words.word()))
      return;
  if (mayEdit(SM.getLocForStartOfFile(SM.getMainFileID()), SM, Opts))
    Summary.End = Main.site(Main.Text.size(), 0);
}

void Summarizer::run(UnitChoices &Chosen,
                     llvm::function_ref<bool(CycleResult &)> Veto) {
  UnitResult &Unit = Summary.Result;
  for (const auto &[Loc, Text] : Found.DirectiveErrors)
    Unit.Errors.push_back({Loc, Text});
  for (const FunctionDecl *Template : Found.UninstantiatedTemplates)
    if (!isRuntimeName(Template->getQualifiedNameAsString()))
      Unit.Remarks.push_back(
          {Template->getLocation(),
           "'" + Template->getQualifiedNameAsString() +
               "' may be recursive, but is not instantiated here; "
               "to rewrite it, give a file that uses it, or with "
               "--nvrtc a name expression"});

  llvm::StringSet<> Keys;
  for (auto [C, Facts] : llvm::zip_equal(Found.Cycles, Found.Facts.Cycles)) {
    CycleSummary &Cycle = Summary.Cycles.emplace_back(describeCycle(C, SM));
    CycleResult &Result = Cycle.Result;
    Result.Chosen = Chosen.claim(C);
    Cycle.Request = {.Name = signatureOf(C, SM),
                     .Options = C.Options,
                     .Key = placeOf(SM, Result.Loc) +
                            llvm::join(Result.Functions, ",")};
    // One macro may define several overloads.
    while (!Keys.insert(Cycle.Request.Key).second)
      Cycle.Request.Key += '+';
    Cycle.IsDone = isRewrittenAlready(C, SM);
    if (C.Options.Skip || isExcluded(C, Opts, SM) || Cycle.IsDone)
      Result.Outcome = Status::Skipped;
    else if (Veto(Result))
      continue;
    else if (std::optional<ir::Obstacle> Why = prepare(C, Facts, Cycle))
      Result.refuse({SourceLocation::getFromRawEncoding(Why->Loc), Why->Why},
                    Why->Remedy);
    if (Cycle.isRewritten() && Facts.OnHost)
      llvm::append_range(Cycle.OpenOrders, findOpenOrders(C));
  }
  addKernels();
  Unit.Facts = std::move(Found.Facts);
  Summary.Links = std::move(Found.Links);
}

UnitSummary summarize(const Unit &Input, const ParsedUnit &Parsed,
                      BuildFacts Build, const Options &Opts,
                      const Choices &Chosen,
                      llvm::function_ref<bool(CycleResult &)> Veto) {
  UnitSummary Summary = {&Input};
  UnitResult &Result = Summary.Result;
  UnitChoices Own(Chosen, Parsed);
  Build.ChoiceFor = [&](const FunctionDecl &F) { return Own.find(F); };
  if (!Parsed.hasFatalError()) {
    Summarizer(Parsed.Context, Build, Parsed.Log, Opts, Summary).run(Own, Veto);
    Summary.ChoiceNotes = Own.review(Summary.Links);
  }
  Result.IsUnfit = Parsed.hasFatalError() || !Result.Errors.empty();

  auto ToMessage = [](const StoredDiagnostic &Stored) {
    return Message{Stored.getLocation(), Stored.getMessage().str()};
  };
  // Errors about code that nvcc takes matter only if they touch a cycle.
  for (const auto &[Severity, Error, Notes] : Parsed.Errors)
    if (Severity != ParseError::Kind::Expected || !Result.Errors.empty())
      Result.ParseProblems.push_back(
          {ToMessage(Error), llvm::map_to_vector<0>(Notes, ToMessage),
           Error.getLevel() == DiagnosticsEngine::Fatal});
  return Summary;
}

} // namespace unrecurse
