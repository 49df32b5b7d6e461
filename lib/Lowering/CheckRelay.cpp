// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a dispatcher may return before the call that it chose is made.

#include "ExprLowerer.h"
#include "FunctorUses.h"
#include "unrecurse/Analysis/Body/AddressTracker.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace unrecurse {

const Expr *temporaryOf(const Expr *Argument) {
  while (Argument && !isa<MaterializeTemporaryExpr>(Argument))
    Argument = Argument->isGLValue() ? implicitOperand(Argument) : nullptr;
  return Argument;
}

namespace {

struct RelayChecker : Lowerer {
  const CallSite &Site;
  const CallEdge &First = *Site.Edges.front();
  const CallExpr *Call = cast<CallExpr>(First.Site);
  const CXXRecordDecl *Class =
      First.FunctionObject->getType()->getAsCXXRecordDecl();
  FunctorUses Functor = {First, Class, Layout.cycle().Hops};
  bool IsFunctor = !First.LastLambda && !Site.Cases.front().IsLambda;

  void refuse(const FunctionDecl *Dispatcher, const Twine &Why,
              const Twine &Remedy) {
    Refuse(Site.Loc,
           "this call goes through " +
               (isLambdaCallOperator(Dispatcher)
                    ? "a lambda"
                    : "'" + Dispatcher->getQualifiedNameAsString() + "'") +
               ", which " + Why,
           Remedy);
  }

  /// The function's own objects are gone when the loop makes the call.
  void checkObjects(const FunctionDecl *Function) {
    llvm::DenseSet<const Stmt *> Calls, Carried;
    for (const CallEdge *Edge : Site.Edges) {
      Calls.insert(Edge->Last);
      for (const Expr *Argument : invocationOf(Edge->Last).Arguments)
        Carried.insert(temporaryOf(Argument));
    }
    auto IsSplit = [](const Expr *) { return false; };
    AddressTracker Tracker(Function, Input.Configs, IsSplit, {}, Calls);
    auto Matters = [&](QualType Type) {
      return !isMadeFrom(Type, Class) &&
             !(classOf(Type) && classOf(Type)->isEmpty());
    };
    auto Check = [&](const ValueDecl *Var) {
      if (llvm::any_of(Tracker.references(Var), [&](const Expr *E) {
            return Tracker.follow(E).Escapes;
          }))
        refuse(Function,
               "may pass on the address of its '" + Var->getName() + "'",
               "take or capture that by reference, or pass it on by value");
    };
    auto CheckOwn = [&](const Decl *D) {
      if (const auto *Var = dyn_cast<VarDecl>(D);
          Var && Var->hasLocalStorage() && !Var->getType()->isReferenceType() &&
          Matters(Var->getType()))
        Check(Var);
    };
    llvm::for_each(Function->parameters(), CheckOwn);
    if (isLambdaCallOperator(Function))
      for (const LambdaCapture &Capture :
           cast<CXXMethodDecl>(Function)->getParent()->captures()) {
        if (Capture.getCaptureKind() == LCK_StarThis)
          refuse(Function, "has a copy of '*this'", "capture 'this'");
        else if (Capture.getCaptureKind() == LCK_ByCopy)
          Check(Capture.getCapturedVar());
      }
    anyNode(Function->getBody(), [&](const Stmt *S) {
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        llvm::for_each(Declaration->decls(), CheckOwn);
      const auto *Made = dyn_cast<MaterializeTemporaryExpr>(S);
      if (Made && !Carried.contains(Made) && Matters(Made->getType()) &&
          Tracker.follow(Made).Escapes)
        refuse(Function, "may pass on the address of a temporary",
               "pass that by value");
      const auto *Cast = dyn_cast<CastExpr>(S);
      if (Cast && Cast->getCastKind() == CK_BitCast &&
          Cast->getSubExpr()->getType()->isPointerType() &&
          isMadeFrom(Cast->getSubExpr()->getType()->getPointeeType(), Class))
        refuse(Function, "hides the type of its function object",
               "call the object itself");
      return false;
    });
  }

  /// Only a scope's end, or what follows a call that is not returned, could run
  /// after the call.
  void checkHiddenCode(const FunctionDecl *Function) {
    const HiddenText &Hidden = Input.Configs.hiddenIn(Function);
    bool MayGoOn =
        Hidden.IsArbitrary || (!Input.Build.MarksLines &&
                               Input.Configs.mayBeReplaced(Function, Pattern));
    for (StringRef Word : Hidden.Words.keys())
      if (const PreprocessorLog::SkippedMacro *Other =
              Input.Log.otherDefinitions(Word))
        MayGoOn |= Other->MayDeclare;
    std::optional<unsigned> Open =
                                Source.find(Function->getBody()->getBeginLoc()),
                            Close =
                                Source.find(Function->getBody()->getEndLoc());
    if (Hidden.Exists && Open && Close && !MayGoOn) {
      Refusal Unused;
      BodyLayout Text(Input.Log,
                      Input.Log.tokens().slice(*Open, *Close + 1 - *Open), "",
                      Unused);
      MayGoOn = llvm::any_of(Text.Conditionals,
                             std::mem_fn(&BodyLayout::Conditional::MayDeclare));
    }
    for (const CallEdge &Hop : Layout.cycle().Hops)
      MayGoOn |=
          Hop.Caller == Function && Hidden.Exists &&
          !anyNode(Function->getBody(), [&](const Stmt *S) {
            return isa<ReturnStmt>(S) && anyNode(S, [&](const Stmt *Part) {
                     return Part == Hop.Site;
                   });
          });
    if (MayGoOn)
      refuse(Function, "may do more after its call in another configuration",
             "return the call, and keep declarations out of '#if'");
  }

  void check() {
    const FunctionDecl *Dispatcher = Call->getDirectCallee()->getDefinition();
    QualType Result = Dispatcher->getReturnType();
    if (!Context.getLangOpts().CPlusPlus17)
      refuse(Dispatcher, "the loop can follow only with 'if constexpr'",
             "compile as C++17 or later");
    if (!Result->isReferenceType() && !isPlainValue(Result))
      refuse(Dispatcher, "returns an object that is not trivially copyable",
             "give the result back through a reference parameter");
    for (const Expr *Argument : Call->arguments())
      if ((Argument->isPRValue() || Argument == First.FunctionObject) &&
          Argument->getType().isDestructedType() &&
          (Argument->isPRValue() || !IsFunctor))
        refuse(Dispatcher, "is given an object that has a destructor",
               "pass that object, or capture it, by reference");

    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
        IsFunctor && Name &&
        llvm::any_of(Name->template_arguments(),
                     [&](const TemplateArgumentLoc &Written) {
                       return Functor.isMentionedBy(Written.getArgument());
                     }))
      refuse(Dispatcher, "is told the type of its function object",
             "let it deduce that");

    llvm::SetVector<const FunctionDecl *> Passed;
    Passed.insert(Dispatcher);
    for (size_t Next = 0; Next != Passed.size(); ++Next)
      for (const CallEdge &Hop : Layout.cycle().Hops)
        if (Hop.Caller == Passed[Next] &&
            llvm::is_contained(llvm::map_range(Layout.cycle().Hops,
                                               std::mem_fn(&CallEdge::Caller)),
                               Hop.Callee))
          Passed.insert(Hop.Callee);
    for (const FunctionDecl *Function : Passed) {
      checkObjects(Function);
      if (!isLambdaCallOperator(Function))
        checkHiddenCode(Function);
      if (IsFunctor && Functor.isToldApartBy(Function))
        refuse(Function, "does more with its function object than call it",
               "give it a lambda that returns a call of the object");
      if (Layout.facts().OnHost && Function->getExceptionSpecType() != EST_None)
        refuse(Function, "may stop an exception", "remove its 'noexcept'");
    }
  }
};

} // namespace

void Lowerer::checkRelay(const CallSite &Site) {
  RelayChecker{*this, Site}.check();
}

} // namespace unrecurse
