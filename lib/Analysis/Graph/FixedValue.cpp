// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Follows constants to their literals.

#include "unrecurse/Analysis/Graph/FixedValue.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/IgnoreExpr.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace unrecurse {

std::optional<int> fixedValue(const Expr *E, const ASTContext &Context,
                              const BuildFacts &Build) {
  // Every standard integer type holds these, so no conversion changes them.
  constexpr unsigned Largest = 127;
  if (E->getType()->isBitIntType())
    return std::nullopt;
  // A template's argument is left as it is, since a macro may have given it.
  E = IgnoreExprNodes(E, IgnoreParensSingleStep, IgnoreImplicitCastsSingleStep);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return fixedValue(Default->getExpr(), Context, Build);
  if (E->getBeginLoc().isMacroID())
    return std::nullopt;
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E);
      Literal && Literal->getValue().ule(Largest))
    return Literal->getValue().getZExtValue();

  const VarDecl *Var = variableNamedBy(E);
  if (!Var || !Var->getInit() || Var->getDeclContext()->isRecord() ||
      isa<VarTemplateSpecializationDecl>(Var) ||
      !Var->getType()->isIntegerType() || Var->getType()->isBooleanType() ||
      Var->getType()->isBitIntType() ||
      !Var->isUsableInConstantExpressions(Context))
    return std::nullopt;
  for (SourceRange Skipped : Build.SkippedBranches)
    if (StringRef Text = Lexer::getSourceText(
            CharSourceRange::getCharRange(Skipped), Context.getSourceManager(),
            Context.getLangOpts());
        Text.contains(Var->getName()) || Text.contains("include"))
      return std::nullopt;
  return fixedValue(Var->getInit(), Context, Build);
}

} // namespace unrecurse
