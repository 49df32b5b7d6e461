// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sets up the parts of lowering for a function, and runs them.

#include "Lowerer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace unrecurse {

bool isKeptForConstants(const FunctionDecl *Function) {
  return Function->isConstexprSpecified() && !isLambdaCallOperator(Function);
}

bool runsOnHost(const FunctionDecl *Function) {
  // Clang makes every lambda host and device; nvcc goes by what is around it.
  if (const auto *Enclosing =
          dyn_cast_or_null<FunctionDecl>(Function->getParentFunctionOrMethod());
      Enclosing && isLambdaCallOperator(Function) &&
      (!Function->hasAttr<CUDAHostAttr>() ||
       Function->getAttr<CUDAHostAttr>()->isImplicit()))
    return !Enclosing->hasAttr<CUDAGlobalAttr>() && runsOnHost(Enclosing);
  return llvm::any_of(Function->redecls(), [](const FunctionDecl *Declaration) {
    return Declaration->hasAttr<CUDAHostAttr>() ||
           !Declaration->hasAttr<CUDADeviceAttr>();
  });
}

static MacroExpansion expandDefinition(SourceText &Source) {
  TokenRange Body = Source.body(), All = Body;
  while (Source.inSameInvocation(All.First - 1, All.First))
    --All.First;
  while (Source.inSameInvocation(All.Last, All.Last + 1))
    ++All.Last;
  auto Spell = [&](TokenRange Tokens) {
    return Source.renderAsWritten(Tokens);
  };
  CharRange Chars = Source.invocationOf(Body.First);
  return {Chars.Begin, Chars.End - Chars.Begin, Spell({All.First, Body.First}),
          Spell({Body.First + 1, Body.Last - 1}), Spell({Body.Last, All.Last})};
}

/// Instantiations have nodes of their own, and only tokens in common.
static CallMap findCalls(const InstanceFacts &Facts, const Mentions &Names) {
  CallMap Calls;
  for (const auto &[Tokens, Site] : Facts.calls())
    if (auto It = Names.Expressions.find(Tokens); It != Names.Expressions.end())
      Calls[asWritten(It->second)] = &Site;
  return Calls;
}

static void buildGraph(const Subject &S, Interface &Sig,
                       const std::optional<Shell> &Opening) {
  const Stmt *Body = S.Pattern->getBody();
  ir::Function &F = *S.F;
  Builder B(F, Body->getBeginLoc(), S.Source.body().Last);
  TextLowerer Texts(S, B);
  TypeSpeller Types(S, B, Texts);
  VariableMaker Vars(S, B, Texts, Types);
  llvm::DenseMap<const FunctionDecl *, Closure> Closures;
  llvm::DenseSet<unsigned> Referenced;
  Lowerer L = {S, B, Texts, Types, Vars, Closures, Referenced};

  L.checkSignature();
  L.checkPositionalText();
  if (S.Refuse.reason())
    return;
  L.keepLineNumbers();
  L.lowerSignature(Sig);
  L.keepOutermostBody();
  L.describeCopies();
  if (Opening)
    L.lowerInitializers(*Opening);
  JumpTarget End = {Sig.IsWhole ? B.newBlock("Destroy") : F.Exit, nullptr};
  if (S.hasText())
    L.lowerBody(Body, {{Sig.Out ? Sig.Out : F.Result, S.resultType()},
                       End,
                       Sig.Out != nullptr});
  B.jumpTo(End);
  if (Sig.IsWhole) {
    B.Current = End.Block;
    L.lowerDestruction();
  }
  B.resolveGotos();
  // Comments that followed a jump.
  B.Current = F.Exit;
  Texts.flushBefore(S.Source.body().Last);
}

static std::variant<LoweredFunction, ir::Obstacle>
lowerDefinition(const LoweringInput &Input, TokenRange Body, ir::Function &F) {
  const FunctionDecl *Pattern = Input.member().Definition;
  Refusal Refuse;
  std::optional<Shell> Opening;
  if (isa<CXXConstructorDecl>(Pattern))
    Opening = findShell(Input, Refuse);
  if (Refuse.reason())
    return *Refuse.reason();
  if (Opening)
    for (const CXXCtorInitializer *Init : Opening->Late)
      Body.First =
          std::min(Body.First,
                   Input.Log.find(Init->getSourceLocation()).value_or(1) - 1);
  SourceText Source(Input.Log, Input.Build, Body,
                    Pattern->getIdentifier() ? Pattern->getName() : "operator",
                    Refuse);
  InstanceFacts Facts(Input, Source, Refuse);
  Mentions Names(Pattern, Source, Facts);
  Interface Sig;
  buildGraph(
      {Input, Refuse, Source, Facts, Names, findCalls(Facts, Names), Sig, &F},
      Sig, Opening);
  Source.checkNothingLost();

  LoweredFunction Lowered = {.IR = &F,
                             .Opening = Opening,
                             .ForwardDeclarations =
                                 Input.Layout.forwardDeclarations(Input.Index)};
  if (!Refuse.reason() && !Pattern->isDefaulted() &&
      Pattern->getBody()->getBeginLoc().isMacroID())
    Lowered.Expansion = expandDefinition(Source);
  if (Refuse.reason())
    return *Refuse.reason();
  for (const BodyLayout::Conditional &Group : Source.layout().Conditionals)
    for (const std::string &Condition : Group.Conditions)
      if (!Group.IsKept && !llvm::is_contained(Lowered.Conditions, Condition))
        Lowered.Conditions.push_back(Condition);
  Lowered.ExcludedBranches = Facts.excludedBranches();
  Lowered.Words = std::move(Source.layout().AllWords);
  for (StringRef Name : Names.LocalNames.keys())
    Lowered.Words.insert(Name);
  return Lowered;
}

/// Its code goes at the end of its class, whose last token stands for its text.
static std::variant<LoweredFunction, ir::Obstacle>
lowerDefaulted(const LoweringInput &Input, ir::Function &Into) {
  const auto *Method = dyn_cast<CXXDestructorDecl>(Input.member().Definition);
  if (!Method)
    return obstacle(Input.member().Definition->getLocation(),
                    "the compiler writes this function", "write it out");
  const CXXRecordDecl *Class = Method->getParent();
  SourceLocation Brace = Class->getBraceRange().getEnd();
  std::optional<unsigned> Last = Input.Log.find(Brace);
  if (Class->isTemplated() || Class->getTemplateInstantiationPattern() ||
      Class->getParentFunctionOrMethod() || !Last || Brace.isMacroID())
    return obstacle(
        Class->getLocation(),
        "the compiler writes the destructor of this class, which is "
        "a template, is local, or comes from a macro",
        "write the destructor out, with an empty body");
  return lowerDefinition(Input, {*Last, *Last}, Into);
}

static std::variant<LoweredFunction, ir::Obstacle>
lowerFunction(const LoweringInput &Input, ir::Function &Into) {
  const FunctionDecl *Pattern = Input.member().Definition;
  if (Pattern->isDefaulted())
    return lowerDefaulted(Input, Into);
  const Stmt *Body = Pattern->getBody();
  if (!isa_and_nonnull<CompoundStmt>(Body))
    return obstacle(Pattern->getLocation(), "its body is a function-try-block",
                    "move the try block into a function that calls this one");
  const SourceManager &SM = Pattern->getASTContext().getSourceManager();
  std::optional<unsigned> First = Input.Log.find(Body->getBeginLoc()),
                          Last = Input.Log.find(Body->getEndLoc());
  bool IsFromOneMacro = SM.getExpansionLoc(Body->getBeginLoc()) ==
                        SM.getExpansionLoc(Body->getEndLoc());
  if (!First || !Last ||
      !(IsFromOneMacro ||
        (Body->getBeginLoc().isFileID() &&
         SM.isWrittenInSameFile(Body->getBeginLoc(), Body->getEndLoc()))))
    return obstacle(Body->getBeginLoc(), "one of its braces comes from a macro",
                    "write both braces outside the macro");
  return lowerDefinition(Input, {*First, *Last}, Into);
}

std::variant<LoweredCycle, ir::Obstacle>
lowerCycle(const CycleLayout &Layout, const PreprocessorLog &Log,
           const BuildFacts &Build, const Configurations &Configs) {
  if (std::optional<ir::Obstacle> Why = Layout.findObstacle())
    return *Why;
  LoweredCycle Lowered = {std::make_unique<ir::Cycle>()};
  Layout.describe(*Lowered.IR);
  for (unsigned Index = 0; Index != Layout.cycle().Members.size(); ++Index) {
    auto Outcome = lowerFunction({Layout, Index, Log, Build, Configs},
                                 Lowered.IR->addFunction());
    if (const auto *Why = std::get_if<ir::Obstacle>(&Outcome))
      return *Why;
    Lowered.Functions.push_back(std::get<LoweredFunction>(std::move(Outcome)));
  }
  return Lowered;
}

} // namespace unrecurse
