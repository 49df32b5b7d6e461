// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads the sugar of the types in a cycle's calls.

#include "unrecurse/Analysis/Body/DecidingAliases.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unrecurse {

static llvm::StringSet<> aliasesOf(QualType Type) {
  llvm::StringSet<> Names;
  for (const TypedefType *Alias; (Alias = Type->getAs<TypedefType>());
       Type = Alias->desugar())
    Names.insert(Alias->getDecl()->getName());
  return Names;
}

static void addBindings(const FunctionDecl &Callee, const CallExpr *Call,
                        llvm::StringSet<> &Deciding) {
  for (auto [Parameter, Argument] :
       llvm::zip(Callee.parameters(), invocationOf(Call).Arguments)) {
    QualType Type = Parameter->getType();
    const Expr *Written = asWritten(Argument);
    if (!Type->isReferenceType() ||
        !Type->getPointeeType().isConstQualified() || !Written->isLValue())
      continue;
    llvm::StringSet<> Taken = aliasesOf(Type->getPointeeType()),
                      Given = aliasesOf(Written->getType());
    for (StringRef Name : llvm::concat<StringRef>(Taken.keys(), Given.keys()))
      if (Taken.contains(Name) != Given.contains(Name))
        Deciding.insert(Name);
  }
}

/// Any operand may give its type to the whole.
static void addOperands(const Stmt *S, llvm::StringSet<> &Deciding) {
  if (const auto *E = dyn_cast_or_null<Expr>(S); E && !isa<LambdaExpr>(E)) {
    Deciding.insert_range(aliasesOf(E->getType()).keys());
    for (const Stmt *Operand : E->children())
      addOperands(Operand, Deciding);
  }
}

llvm::StringSet<> findDecidingAliases(const Cycle &C) {
  llvm::StringSet<> Deciding;
  for (const CallEdge &Edge : C.Edges) {
    if (const CallExpr *Call =
            Edge.Last ? Edge.Last : dyn_cast_or_null<CallExpr>(Edge.Site))
      addBindings(*Edge.Callee, Call, Deciding);
    if (Edge.Kind != CallKind::Relayed)
      continue;
    for (const Expr *Argument : llvm::concat<const Expr *const>(
             invocationOf(Edge.Site).Arguments,
             Edge.LastLambda ? ArrayRef<const Expr *>()
                             : invocationOf(Edge.Last).Arguments))
      addOperands(Argument, Deciding);
  }
  return Deciding;
}

} // namespace unrecurse
