// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Adds to a function's graph, and keeps track of its scopes and jumps.

#ifndef UNRECURSE_LIB_LOWERING_BUILDER_H
#define UNRECURSE_LIB_LOWERING_BUILDER_H

#include "unrecurse/IR/Function.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unrecurse {

/// A variable in scope, and those that were declared before it.
struct Scope {
  ir::Variable *Var;
  const Scope *Outer;
};

struct JumpTarget {
  ir::Block *Block = nullptr;
  const Scope *InScope = nullptr;
};

using VariableMap = llvm::DenseMap<const clang::ValueDecl *, ir::Variable *>;

class Builder {
public:
  Builder(ir::Function &F, clang::SourceLocation Start, unsigned LastToken)
      : Current(F.Entry), Here(Start), ScopeEnd(LastToken), F(&F) {}

  /// Where code goes. Null after a jump, when whatever is added is dropped.
  ir::Block *Current;
  /// Where the code that is being lowered starts.
  clang::SourceLocation Here;
  /// The `if constexpr` conditions under which it is compiled.
  const ir::Expr *CompiledIf = nullptr;
  VariableMap Variables;
  const Scope *Innermost = nullptr;
  /// The last token of the innermost block.
  unsigned ScopeEnd;

  ir::Block *newBlock(llvm::StringRef Hint);
  void add(ir::Instruction I);
  void define(ir::Variable *Var, const ir::Expr *Value,
              ir::InitStyle Style = ir::InitStyle::Copy);
  void evaluate(const ir::Expr *E) {
    add({ir::Instruction::Kind::Evaluate, E});
  }
  void verbatim(const ir::Expr *E) {
    add({ir::Instruction::Kind::Verbatim, E});
  }
  void declareBeforeLoop(const ir::Expr *E) {
    F->Declarations.push_back({ir::Instruction::Kind::Verbatim, E});
  }
  /// Gives what \p Lower adds, in place of adding it.
  std::vector<ir::Instruction> collect(llvm::function_ref<void()> Lower);
  /// Of several arms that build a variable, each has its temporaries first.
  void noteBuilt(ir::Variable *Var) { Var->Rank = ++Definitions; }

  void finish(ir::Terminator T);
  void jump(ir::Block *Target) { finish(ir::Terminator::jump(Target)); }
  void branch(const ir::Expr *Condition, ir::Block *True, ir::Block *False) {
    finish({ir::Terminator::Kind::Branch, Condition, {True, False}});
  }
  void continueIn(ir::Block *Next);

  /// Gives \p Var, which \p Declared stands for from now on.
  ir::Variable *enterScope(ir::Variable *Var,
                           const clang::ValueDecl *Declared = nullptr);
  void endVariable(ir::Variable *Var);
  void leaveScope(const Scope *Outer);
  ir::Variable *lookUp(llvm::StringRef Name) const;

  /// Ends the variables whose scopes the jump leaves.
  void jumpTo(JumpTarget Target);
  void jumpToLabel(const clang::LabelDecl *Label);
  void placeLabel(const clang::LabelDecl *Label);
  /// Call it once every label has its place.
  void resolveGotos();

private:
  void endVariablesUpTo(const Scope *Outer);

  ir::Function *F;
  std::deque<Scope> Scopes;
  unsigned Definitions = 0;
  llvm::DenseMap<const clang::LabelDecl *, JumpTarget> Labels;
  std::vector<std::pair<JumpTarget, const clang::LabelDecl *>> Gotos;
};

/// Ends the variables that are declared while it lives.
class LexicalScope {
public:
  LexicalScope(Builder &B, unsigned LastToken)
      : B(B), Outer(B.Innermost), End(B.ScopeEnd, LastToken) {}
  ~LexicalScope() { B.leaveScope(Outer); }

private:
  Builder &B;
  const Scope *Outer;
  llvm::SaveAndRestore<unsigned> End;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_BUILDER_H
