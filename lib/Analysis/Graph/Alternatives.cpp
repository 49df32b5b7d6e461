// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds branches whose calls can wait until the branch is left.

#include "Families.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace unrecurse {

using Arm = Alternatives::Arm;

/// Whether a lambda of the callee's name and parameters could take \p Call, and
/// keep its arguments past the end of its statement.
static bool canWait(const CallExpr &Call) {
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Name || Name->hasQualifier() || isa<CXXMethodDecl>(Callee) ||
      !Callee->getIdentifier() || Callee->isTemplateInstantiation())
    return false;
  auto IsPlain = [&](QualType Type) {
    return Type->isVoidType() ||
           Type.isTriviallyCopyableType(Callee->getASTContext());
  };
  return IsPlain(Callee->getReturnType()) &&
         llvm::all_of(Callee->parameters(),
                      [&](const ParmVarDecl *Parameter) {
                        return Parameter->getType()->isLValueReferenceType() ||
                               IsPlain(Parameter->getType());
                      }) &&
         llvm::none_of(Call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>) &&
         !anyNode(&Call, [](const Stmt *S) {
           return isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr,
                      CompoundLiteralExpr, StmtExpr>(S);
         });
}

/// Whether all that \p Region declares are scalars that nothing points to, and
/// no jump enters it.
static bool isSelfContained(const Stmt *Region) {
  llvm::DenseSet<const Decl *> Declared;
  llvm::DenseSet<const Stmt *> Harmless;
  return !anyNode(Region, [&](const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      return llvm::any_of(Declarations->decls(), [&](const Decl *D) {
        const auto *Var = dyn_cast<VarDecl>(D);
        Declared.insert(D);
        return !Var || !Var->hasLocalStorage() || Var->hasAttrs() ||
               !Var->getType()->isScalarType();
      });
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Harmless.insert(Case);
    // An assignment gives its variable, unless it is a statement.
    if (!isa<Expr, DeclStmt, ReturnStmt, AsmStmt>(S))
      for (const Stmt *Child : S->children())
        Harmless.insert(Child ? storedBy(Child) : nullptr);
    Harmless.insert(loadedBy(S));
    return isa<LabelStmt, LambdaExpr>(S) ||
           ((isa<SwitchCase>(S) || Declared.contains(variableNamedBy(S))) &&
            !Harmless.contains(S));
  });
}

namespace {

class Finder {
public:
  Finder(const FunctionDecl &Caller, const FunctionSet &Recursive)
      : Caller(Caller), Recursive(Recursive), Context(Caller.getASTContext()) {}

  std::vector<Alternatives> run() {
    const Stmt *Body = Caller.getBody();
    if (isa<CompoundStmt>(Body) && !Caller.getReturnType()->isVoidType() &&
        !Caller.getDeclaredReturnType()->getContainedDeducedType())
      anyNode(Body, [&](const Stmt *S) {
        if (const auto *Return = dyn_cast<ReturnStmt>(S))
          addArm(S, Return->getRetValue());
        return false;
      });
    if (!accept(Body))
      visit(Body);
    return std::move(Found);
  }

private:
  void visit(const Stmt *S) {
    if (!S || isa<Expr, DeclStmt>(S))
      return;
    if (isa<IfStmt, SwitchStmt>(S)) {
      addLast(S, /*IsLast=*/true, /*BreakLeaves=*/false);
      if (accept(S))
        return;
    }
    for (const Stmt *Child : S->children())
      visit(Child);
  }

  /// Adds the calls in \p S after which the region ends.
  void addLast(const Stmt *S, bool IsLast, bool BreakLeaves) {
    if (const auto *If = dyn_cast_or_null<IfStmt>(S)) {
      addLast(If->getThen(), IsLast, BreakLeaves);
      addLast(If->getElse(), IsLast, BreakLeaves);
    } else if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(S)) {
      addLast(Switch->getBody(), IsLast, IsLast);
    } else if (const auto *Case = dyn_cast_or_null<SwitchCase>(S)) {
      addLast(Case->getSubStmt(), IsLast, BreakLeaves);
    } else if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S)) {
      for (Stmt *const *It = Block->body_begin(); It != Block->body_end(); ++It)
        addLast(*It,
                It + 1 == Block->body_end()
                    ? IsLast
                    : BreakLeaves && isa<BreakStmt>(It[1]),
                BreakLeaves);
    } else if (const auto *E = dyn_cast_or_null<Expr>(S); E && IsLast) {
      const auto *Assignment = dyn_cast<BinaryOperator>(asWritten(E));
      if (!Assignment || !Assignment->isAssignmentOp())
        addArm(S, E);
      else if (!Assignment->getLHS()->HasSideEffects(Context))
        addArm(S, Assignment->getRHS());
    }
  }

  void addArm(const Stmt *Statement, const Expr *Value) {
    const auto *Call = Value ? dyn_cast<CallExpr>(asWritten(Value)) : nullptr;
    if (Call && Call->getDirectCallee() &&
        Recursive.contains(Call->getDirectCallee()->getDefinition()) &&
        Statement->getBeginLoc().isFileID() && Call->getBeginLoc().isFileID() &&
        Call->getEndLoc().isFileID() && canWait(*Call))
      Arms.push_back({Statement, Call});
  }

  StringRef textBeforeCall(const Arm &One) const {
    return Lexer::getSourceText(
               CharSourceRange::getCharRange(One.Statement->getBeginLoc(),
                                             One.Call->getBeginLoc()),
               Context.getSourceManager(), Context.getLangOpts())
        .rtrim();
  }

  /// As written, since an alias may stand for another type elsewhere.
  static std::string resultOf(const Arm &One) {
    return One.Call->getDirectCallee()->getReturnType().getAsString();
  }

  /// What is done with the result is written once, after the region, and must
  /// mean the same there.
  bool usesResultsAlike(const Stmt *Region) const {
    const SourceManager &SM = Context.getSourceManager();
    return llvm::all_of(Arms, [&](const Arm &One) {
      const auto *Assignment = dyn_cast<BinaryOperator>(One.Statement);
      return textBeforeCall(One) == textBeforeCall(Arms.front()) &&
             resultOf(One) == resultOf(Arms.front()) &&
             Context.hasSameType(One.Call->getType(),
                                 Arms.front().Call->getType()) &&
             !(Assignment && anyNode(Assignment->getLHS(), [&](const Stmt *S) {
                 const VarDecl *Var = variableNamedBy(S);
                 return isa<SourceLocExpr, CXXDefaultArgExpr>(S) ||
                        SM.isWrittenInScratchSpace(
                            SM.getSpellingLoc(S->getBeginLoc())) ||
                        (Var && SM.isPointWithin(Var->getLocation(),
                                                 Region->getBeginLoc(),
                                                 Region->getEndLoc()));
               }));
    });
  }

  bool accept(const Stmt *Region) {
    bool IsFit = Arms.size() > 1 && Region->getBeginLoc().isFileID() &&
                 Region->getEndLoc().isFileID() && usesResultsAlike(Region) &&
                 isSelfContained(Region);
    if (IsFit)
      Found.push_back({&Caller, Region, Arms});
    Arms.clear();
    return IsFit;
  }

  const FunctionDecl &Caller;
  const FunctionSet &Recursive;
  const ASTContext &Context;
  std::vector<Arm> Arms;
  std::vector<Alternatives> Found;
};

} // namespace

std::vector<Alternatives> findAlternatives(const FunctionDecl &Caller,
                                           const FunctionSet &Recursive) {
  return Finder(Caller, Recursive).run();
}

} // namespace unrecurse
