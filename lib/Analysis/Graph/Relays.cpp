// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Follows a function object down a chain of tail calls.

#include "Relays.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unrecurse {
namespace {

/// The calls after which a function only returns, each with its statement.
class TailCalls {
public:
  explicit TailCalls(const FunctionDecl &Function) {
    if (!anyNode(Function.getBody(), outlivesCall))
      addStatement(Function.getBody(), /*IsLast=*/true, /*BreakIsLast=*/false);
  }

  const Stmt *statementOf(const Stmt *Call) const { return Found.lookup(Call); }

private:
  /// A static variable counts, as the loop uses another instantiation.
  static bool outlivesCall(const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (!Declaration)
      return isa<CXXBindTemporaryExpr, CXXTryStmt>(S);
    return llvm::any_of(Declaration->decls(), [](const Decl *D) {
      const auto *Var = dyn_cast<VarDecl>(D);
      return Var && (Var->getType().isDestructedType() ||
                     Var->hasAttr<CleanupAttr>() ||
                     (Var->isStaticLocal() && !Var->isConstexpr()));
    });
  }

  void addValue(const Expr *E, const Stmt *Statement) {
    E = E->IgnoreParens();
    const auto *Cast = dyn_cast<CastExpr>(E);
    const auto *Comma = dyn_cast<BinaryOperator>(E);
    if (const auto *Full = dyn_cast<FullExpr>(E)) {
      addValue(Full->getSubExpr(), Statement);
    } else if (Cast && (Cast->getCastKind() == CK_NoOp ||
                        Cast->getCastKind() == CK_ToVoid)) {
      addValue(Cast->getSubExpr(), Statement);
    } else if (Comma && Comma->isCommaOp()) {
      addValue(Comma->getRHS(), Statement);
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      addValue(Choice->getTrueExpr(), Statement);
      addValue(Choice->getFalseExpr(), Statement);
    } else {
      Found[E] = Statement;
    }
  }

  void addStatement(const Stmt *S, bool IsLast, bool BreakIsLast) {
    if (const auto *Return = dyn_cast_or_null<ReturnStmt>(S)) {
      if (Return->getRetValue())
        addValue(Return->getRetValue(), S);
    } else if (const auto *E = dyn_cast_or_null<Expr>(S)) {
      if (IsLast)
        addValue(E, S);
    } else if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S)) {
      for (const Stmt *Inner : llvm::reverse(Block->body())) {
        addStatement(Inner, IsLast, BreakIsLast);
        const auto *Leaving = dyn_cast<ReturnStmt>(Inner);
        IsLast = (Leaving && !Leaving->getRetValue()) ||
                 (isa<BreakStmt>(Inner) && BreakIsLast);
      }
    } else if (const auto *If = dyn_cast_or_null<IfStmt>(S)) {
      addStatement(If->getThen(), IsLast, BreakIsLast);
      addStatement(If->getElse(), IsLast, BreakIsLast);
    } else if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(S)) {
      addStatement(Switch->getBody(), IsLast, IsLast);
    } else if (const auto *Case = dyn_cast_or_null<SwitchCase>(S)) {
      addStatement(Case->getSubStmt(), IsLast, BreakIsLast);
    } else if (S) {
      for (const Stmt *Inner : S->children())
        addStatement(Inner, false, false);
    }
  }

  llvm::DenseMap<const Stmt *, const Stmt *> Found;
};

using EdgeMap =
    llvm::DenseMap<const FunctionDecl *, SmallVector<const CallEdge *>>;

/// Walks down from one call, and gathers what that comes to.
struct Walk {
  const EdgeMap &EdgesFrom;
  const CallEdge &Start;
  std::vector<CallEdge> Relayed;
  llvm::SetVector<const FunctionDecl *> Passed;

  /// The argument whose call operator \p Function is, or null.
  const Expr *objectOf(const FunctionDecl *Function) const {
    const auto *Operator = dyn_cast<CXXMethodDecl>(Function);
    if (!Operator || Operator->getOverloadedOperator() != OO_Call)
      return nullptr;
    auto Arguments = cast<CallExpr>(Start.Site)->arguments();
    auto HasIt = [&](const Expr *Argument) {
      const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
      return Class && Class->hasDefinition() &&
             (declaresSameEntity(Class, Operator->getParent()) ||
              Class->isDerivedFrom(Operator->getParent()));
    };
    return llvm::count_if(Arguments, HasIt) == 1
               ? *llvm::find_if(Arguments, HasIt)
               : nullptr;
  }

  /// \p Object is set once the walk is in a generic lambda.
  bool pass(const FunctionDecl *Function, const Expr *Object = nullptr) {
    if (!Passed.insert(Function))
      return true;
    if (!Function->isTemplateInstantiation() || Function == Start.Caller)
      return false;
    TailCalls Tails(*Function);
    return llvm::all_of(EdgesFrom.at(Function), [&](const CallEdge *Hop) {
      const Stmt *Statement = Tails.statementOf(Hop->Site);
      if (Hop->Kind != CallKind::Direct || !Statement ||
          !isa<CallExpr>(Hop->Site) ||
          !ASTContext::hasSameType(Function->getReturnType(),
                                   Hop->Callee->getReturnType()))
        return false;
      const Expr *Called = Object ? Object : objectOf(Hop->Callee);
      if (!Called)
        return pass(Hop->Callee);
      if (Object && isLambdaCallOperator(Hop->Callee))
        return false;
      if (isLambdaCallOperator(Hop->Callee) &&
          Hop->Callee->getPrimaryTemplate())
        return pass(Hop->Callee, Called);
      Relayed.push_back({Start.Caller, Hop->Callee, Start.Site, Start.Loc,
                         CallKind::Relayed, Called, cast<CallExpr>(Hop->Site),
                         Object ? Function : nullptr, Statement});
      return Called == Relayed.front().FunctionObject;
    });
  }

  bool run() {
    return Start.Kind == CallKind::Direct && isa<CallExpr>(Start.Site) &&
           !isLambdaCallOperator(Start.Callee) && !objectOf(Start.Callee) &&
           llvm::any_of(cast<CallExpr>(Start.Site)->arguments(),
                        [](const Expr *Argument) {
                          return Argument->getType()->isRecordType();
                        }) &&
           pass(Start.Callee) && !Relayed.empty();
  }
};

} // namespace

std::vector<CallEdge> findRelays(std::vector<CallEdge> &Edges) {
  EdgeMap EdgesFrom;
  for (const CallEdge &Edge : Edges)
    EdgesFrom[Edge.Caller].push_back(&Edge);

  std::vector<CallEdge> Shortened, Hops;
  FunctionSet Relaying;
  for (const CallEdge &Edge : Edges)
    if (Walk Down = {EdgesFrom, Edge}; Down.run()) {
      llvm::append_range(Shortened, Down.Relayed);
      Relaying.insert_range(Down.Passed);
    } else {
      Shortened.push_back(Edge);
    }
  llvm::erase_if(Shortened, [&](const CallEdge &Edge) {
    return Relaying.contains(Edge.Caller);
  });
  if (llvm::any_of(Shortened,
                   [&](const CallEdge &Edge) {
                     return Relaying.contains(Edge.Callee);
                   }) ||
      Shortened.empty())
    return {};
  llvm::copy_if(Edges, std::back_inserter(Hops), [&](const CallEdge &Edge) {
    return Relaying.contains(Edge.Caller);
  });
  Edges = std::move(Shortened);
  return Hops;
}

} // namespace unrecurse
