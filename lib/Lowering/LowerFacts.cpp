// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Tells the passes what only the AST shows about the function as a whole.

#include "Lowerer.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace unrecurse {

void Lowerer::describeFunction() {
  F->Loc = Pattern->getLocation().getRawEncoding();
  F->Body = Scanner.ofBody();
  const auto *Method = dyn_cast<CXXMethodDecl>(Pattern);
  F->IsLambda = isLambdaCallOperator(Pattern);
  F->HasHiddenArguments =
      F->IsLambda ||
      (Method && Method->isImplicitObjectMemberFunction() && !Self) ||
      llvm::any_of(Pattern->parameters(),
                   std::mem_fn(&ParmVarDecl::isParameterPack));
  if (F->IsLambda || ParameterVariables.size() != Pattern->getNumParams())
    return;
  for (auto [Var, Values] :
       llvm::zip(ParameterVariables, Input.Layout.facts().FirstArguments))
    Var->FirstValues = Values;
}

} // namespace unrecurse
