// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Adds to a function's graph, and keeps track of its scopes and jumps.

#include "Builder.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace unrecurse {

ir::Block *Builder::newBlock(StringRef Hint) {
  ir::Block *B = F->addBlock(Hint);
  B->CompiledIf = CompiledIf;
  return B;
}

void Builder::add(ir::Instruction I) {
  if (I.Is == ir::Instruction::Kind::Define)
    noteBuilt(I.Var);
  if (Current)
    Current->Instructions.push_back(std::move(I).at(Here.getRawEncoding()));
}

void Builder::define(ir::Variable *Var, const ir::Expr *Value,
                     ir::InitStyle Style) {
  add(ir::Instruction::define(Var, Value, Style));
}

std::vector<ir::Instruction>
Builder::collect(llvm::function_ref<void()> Lower) {
  ir::Block Aside;
  llvm::SaveAndRestore Into(Current, &Aside);
  Lower();
  return std::move(Aside.Instructions);
}

void Builder::finish(ir::Terminator T) {
  T.Loc = Here.getRawEncoding();
  if (Current)
    std::exchange(Current, nullptr)->Last = std::move(T);
}

void Builder::continueIn(ir::Block *Next) {
  jump(Next);
  Current = Next;
}

ir::Variable *Builder::enterScope(ir::Variable *Var,
                                  const ValueDecl *Declared) {
  Innermost = &Scopes.emplace_back(Scope{Var, Innermost});
  if (Declared)
    Variables[Declared] = Var;
  return Var;
}

void Builder::endVariable(ir::Variable *Var) {
  if (Var->Kind != ir::Variable::Role::Parameter &&
      (Var->Escapes || Var->NeedsDestructor ||
       Var->Ty.Kind == ir::TypeKind::Dependent))
    add({.Is = ir::Instruction::Kind::End, .Var = Var});
}

void Builder::endVariablesUpTo(const Scope *Outer) {
  for (const Scope *S = Innermost; S != Outer; S = S->Outer)
    endVariable(S->Var);
}

void Builder::leaveScope(const Scope *Outer) {
  endVariablesUpTo(Outer);
  Innermost = Outer;
}

void Builder::jumpTo(JumpTarget Target) {
  // Objects declared in the opaque statement must be destroyed first.
  if (Current && Current->IsInsideStatement)
    continueIn(newBlock("Leave"));
  endVariablesUpTo(Target.InScope);
  jump(Target.Block);
}

ir::Variable *Builder::lookUp(StringRef Name) const {
  for (const Scope *S = Innermost; S; S = S->Outer)
    if (S->Var->Name == Name)
      return S->Var;
  return nullptr;
}

/// Which variables end depends on where the label turns out to be.
void Builder::jumpToLabel(const LabelDecl *Label) {
  continueIn(newBlock("Leave"));
  Gotos.push_back({{std::exchange(Current, nullptr), Innermost}, Label});
}

void Builder::placeLabel(const LabelDecl *Label) {
  continueIn(newBlock(Label->getName()));
  Labels[Label] = {Current, Innermost};
}

void Builder::resolveGotos() {
  for (const auto &[From, Label] : Gotos) {
    JumpTarget To = Labels.lookup(Label);
    if (!To.Block)
      continue;
    llvm::SmallPtrSet<const Scope *, 8> AtLabel = {nullptr};
    for (const Scope *S = To.InScope; S; S = S->Outer)
      AtLabel.insert(S);
    Current = From.Block;
    Innermost = To.InScope = From.InScope;
    while (!AtLabel.contains(To.InScope))
      To.InScope = To.InScope->Outer;
    jumpTo(To);
  }
}

} // namespace unrecurse
