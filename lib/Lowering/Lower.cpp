// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a function as a whole, and keeps track of its blocks and scopes.

#include "Lowerer.h"
#include "Pragmas.h"
#include "clang/AST/ASTContext.h"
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

std::variant<LoweredFunction, ir::Obstacle>
lowerFunction(const LoweringInput &Input, ir::Function &Into) {
  const FunctionDecl *Pattern = Input.member().Definition;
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
  return Lowerer(Input, {*First, *Last}, Into).run();
}

Lowerer::Lowerer(const LoweringInput &Input, TokenRange Body,
                 ir::Function &Into)
    : Input(Input), Layout(Input.Layout), Pattern(Input.member().Definition),
      Context(Pattern->getASTContext()),
      Source(Input.Log, Input.Build, Body,
             Pattern->getIdentifier() ? Pattern->getName() : "operator",
             Refuse),
      Facts(Input, Source, Refuse), Names(Pattern, Source, Facts), F(&Into),
      Current(F->Entry), ScopeEnd(Body.Last),
      EntryPoints(Names.Labels.begin(), Names.Labels.end()) {}

std::variant<LoweredFunction, ir::Obstacle> Lowerer::run() {
  F->Name = Pattern->getQualifiedNameAsString();
  checkSignature();
  checkPositionalText(Input, Source, Refuse);
  if (Refuse.reason())
    return *Refuse.reason();

  for (unsigned Token : findLineNumbers(Input, Source))
    Source.substitute(Token, F->text(Source.spelling(Token)));
  describeInterface();
  assumeQuietCopy();
  lowerSelf();
  lowerParameters();
  lowerResults();
  Returning = {{Out ? Out : F->Result, Pattern->getReturnType()},
               {F->Exit, nullptr},
               Out != nullptr};
  describeFunction();
  keepOutermostBody();
  lowerBroken(Pattern->getBody());
  jumpTo({F->Exit, nullptr});
  resolveGotos();
  // Comments that followed a jump.
  Current = F->Exit;
  flushBefore(Source.body().Last);
  Source.checkNothingLost();
  if (Refuse.reason())
    return *Refuse.reason();

  LoweredFunction Lowered = {F};
  if (Pattern->getBody()->getBeginLoc().isMacroID())
    Lowered.Expansion = expandDefinition();
  if (Refuse.reason())
    return *Refuse.reason();
  for (const BodyLayout::Conditional &Group : Source.layout().Conditionals)
    for (const std::string &Condition : Group.Conditions)
      if (!Group.IsKept && !llvm::is_contained(Lowered.Conditions, Condition))
        Lowered.Conditions.push_back(Condition);
  Lowered.Words = std::move(Source.layout().AllWords);
  for (StringRef Name : Names.LocalNames.keys())
    Lowered.Words.insert(Name);
  return Lowered;
}

MacroExpansion Lowerer::expandDefinition() {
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

ir::Block *Lowerer::newBlock(StringRef Hint) {
  ir::Block *B = F->addBlock(Hint);
  B->CompiledIf = CompiledIf;
  return B;
}

void Lowerer::add(ir::Instruction I) {
  // Of several arms that build a variable, each has its temporaries first.
  if (I.Is == ir::Instruction::Kind::Define)
    I.Var->Rank = ++Definitions;
  if (Current)
    Current->Instructions.push_back(std::move(I).at(Here.getRawEncoding()));
}

std::vector<ir::Instruction>
Lowerer::collect(llvm::function_ref<void()> Lower) {
  ir::Block Aside;
  llvm::SaveAndRestore Into(Current, &Aside);
  Lower();
  return std::move(Aside.Instructions);
}

void Lowerer::finish(ir::Terminator T) {
  T.Loc = Here.getRawEncoding();
  if (Current)
    std::exchange(Current, nullptr)->Last = std::move(T);
}

void Lowerer::continueIn(ir::Block *Next) {
  finish(ir::Terminator::jump(Next));
  Current = Next;
}

void Lowerer::enterScope(ir::Variable *Var) {
  Innermost = &Scopes.emplace_back(Scope{Var, Innermost});
}

void Lowerer::endVariable(ir::Variable *Var) {
  if (Var->Kind != ir::Variable::Role::Parameter &&
      (Var->Escapes || Var->NeedsDestructor ||
       Var->Ty.Kind == ir::TypeKind::Dependent))
    add({.Is = ir::Instruction::Kind::End, .Var = Var});
}

void Lowerer::endVariablesUpTo(const Scope *Outer) {
  for (const Scope *S = Innermost; S != Outer; S = S->Outer)
    endVariable(S->Var);
}

void Lowerer::leaveScope(const Scope *Outer) {
  endVariablesUpTo(Outer);
  Innermost = Outer;
}

void Lowerer::jumpTo(JumpTarget Target) {
  // Objects declared in the opaque statement must be destroyed first.
  if (Current && Current->IsInsideStatement)
    continueIn(newBlock("Leave"));
  endVariablesUpTo(Target.InScope);
  finish(ir::Terminator::jump(Target.Block));
}

ir::Variable *Lowerer::lookUp(StringRef Name) const {
  for (const Scope *S = Innermost; S; S = S->Outer)
    if (S->Var->Name == Name)
      return S->Var;
  return nullptr;
}

} // namespace unrecurse
