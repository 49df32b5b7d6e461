// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes the IR's variables, with what the passes must know of each.

#ifndef UNRECURSE_LIB_LOWERING_VARIABLEMAKER_H
#define UNRECURSE_LIB_LOWERING_VARIABLEMAKER_H

#include "TypeSpeller.h"

namespace unrecurse {

/// Where the value of an expression goes; nowhere if Var is null.
struct Destination {
  ir::Variable *Var = nullptr;
  clang::QualType Type;
};

class VariableMaker : Subject {
public:
  VariableMaker(const Subject &S, Builder &B, TextLowerer &Texts,
                TypeSpeller &Types)
      : Subject(S), B(B), Texts(Texts), Types(Types) {}

  // The user's, which enter the scope. \p Init is for use in a type.
  ir::Variable *declare(const clang::VarDecl *Var, const Declarator &Parts,
                        const ir::Expr *Init);
  /// A parameter or a loop's element, which is declared with no initialiser.
  ir::Variable *declareAlone(const clang::VarDecl *Var,
                             const ir::Expr *Init = nullptr);
  void declareBindings(const clang::DecompositionDecl *Whole,
                       llvm::function_ref<void(Destination)> Initialize,
                       const ir::Expr *Init);
  void noteObstacles(ir::Variable &Made, const clang::VarDecl *Var,
                     const ObjectFacts &Object) const;

  // The tool's own.
  ir::Variable *addIntermediate(llvm::StringRef Hint, clang::QualType Type,
                                const ir::Expr *Spelling,
                                const ObjectFacts &Object);
  /// Of a type that is the same in every instantiation.
  ir::Variable *addIntermediate(llvm::StringRef Hint, clang::QualType Type) {
    return addIntermediate(Hint, Type, Types.print(Type), describeType(Type));
  }
  ir::Variable *addReference(llvm::StringRef Hint, const clang::Expr *E);
  ir::Variable *addResult(clang::QualType Type, const ir::Expr *Spelled,
                          const ObjectFacts &Object);
  ir::Variable *temporaryFor(const CallSite &Site, unsigned Index,
                             ObjectFacts Object);

  // Giving them values.
  void deliver(ir::Variable *To, const ir::Expr *Value, bool IsList = false);
  const ir::Expr *asInitializer(const ir::Expr *Value, const clang::Expr *E,
                                ir::Variable *To);
  void restorePack();

  bool isAssignable(clang::QualType Type) const;
  /// For an object that no instantiation has.
  ObjectFacts describeType(clang::QualType Type) const;
  /// A placement `new` of \p Type from \p Value.
  const ir::Expr *buildAt(const ir::Expr *Place, const ir::Expr *Type,
                          const ir::Expr *Value, bool NeedsBraces);

private:
  void apply(const ObjectFacts &Object, ir::Variable &To) const;
  void settle(ir::Variable &Var, const ObjectFacts &Object,
              clang::QualType Type, bool CanAssign = true);
  void keepConstantUses(ir::Variable &Made, const clang::VarDecl *Var);
  const ir::Expr *selectPart(const clang::DecompositionDecl *Whole,
                             unsigned Index);

  Builder &B;
  TextLowerer &Texts;
  TypeSpeller &Types;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_VARIABLEMAKER_H
