// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Refuses functions of the kinds that no loop can stand for.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace unrecurse {

/// Whether making an object of \p Method's class, to read its vtable, may have
/// effects in another configuration.
static bool prototypeVaries(const CXXMethodDecl *Method,
                            const Configurations &Configs) {
  const CXXRecordDecl *Class = Method->getParent();
  if (copiesOnlyBytes(Class))
    return Configs.hasOtherSpecialMembers(
        Method->getASTContext().getCanonicalTagType(Class), Method);
  const CXXConstructorDecl *Storing = findStoringConstructor(Class);
  return Storing && Storing->getDefinition() &&
         Configs.hiddenIn(Storing->getDefinition()).Exists;
}

/// Whether \p Call has the form `f(f, ...)`.
static bool passesItself(const Stmt *Call) {
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Call);
  if (!Operator || Operator->getOperator() != OO_Call ||
      Operator->getNumArgs() < 2)
    return false;
  const auto *Called = dyn_cast<DeclRefExpr>(asWritten(Operator->getArg(0))),
             *Passed = dyn_cast<DeclRefExpr>(asWritten(Operator->getArg(1)));
  return Called && Passed && Called->getDecl() == Passed->getDecl();
}

/// The first use in \p S of an object of the closure type that is not `f(f,
/// ...)`.
static const Stmt *findOtherUse(const Stmt *S, const CXXRecordDecl *Closure) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  if (!S || (Name && Name->getType()->getAsCXXRecordDecl() == Closure))
    return S;
  // The callee and the two operands that name the closure come first.
  for (const Stmt *Child :
       llvm::drop_begin(S->children(), passesItself(S) ? 3 : 0))
    if (const Stmt *Found = findOtherUse(Child, Closure))
      return Found;
  return nullptr;
}

/// The loop goes on with the captures that it has, so every call must be made
/// on that very closure or an equal copy.
static void checkLambda(const Subject &S) {
  SourceLocation Loc = S.Pattern->getLocation();
  if (S.Layout.callsBySignature())
    return S.Refuse(Loc, "it goes through a lambda and another function",
                    "make the lambda a named function");
  for (const FunctionDecl *Instance : S.Input.member().Instances) {
    const auto *Operator = cast<CXXMethodDecl>(Instance);
    const CXXRecordDecl *Closure = Operator->getParent();
    const auto *Enclosing = dyn_cast<FunctionDecl>(Closure->getDeclContext());
    if (Closure->capture_size() == 0)
      continue;
    if (!Enclosing || findOtherUse(Enclosing->getBody(), Closure) ||
        findOtherUse(Instance->getBody(), Closure) ||
        !(Operator->isConst() ||
          Instance->getParamDecl(0)->getType()->isReferenceType()))
      S.Refuse(Loc,
               "this lambda has captures, and may be called on another closure "
               "than the one that it is given",
               "call it only as 'f(f, ...)', and pass it on by reference");
  }
}

void Lowerer::checkSignature() {
  SourceLocation Loc = Pattern->getLocation();
  if (Names.Unsupported)
    Refuse(Names.Unsupported->first,
           "its body has " + Names.Unsupported->second,
           "move that to a function of its own, or use a fixed-size array");
  if (Pattern->isVariadic())
    Refuse(Loc, "it takes a variable number of arguments",
           "pass them in a struct");
  if (Source.spelling(Source.body().First) != "{")
    Refuse(Pattern->getBody()->getBeginLoc(), "its body opens with a digraph",
           "write '{'");
  if (isLambdaCallOperator(Pattern))
    checkLambda(*this);
  if (Layout.rootOf(Input.Index) && !Layout.comparesClasses() &&
      prototypeVaries(cast<CXXMethodDecl>(Pattern), Input.Configs))
    Refuse(Loc,
           "the loop makes an object of its class, which runs other code in "
           "another configuration",
           "keep '#if' out of the class's constructors and destructor");
  if (Names.OwnName.isValid() &&
      (isKeptForConstants(Pattern) || Layout.callsBySignature() ||
       !Names.Lambdas.empty()))
    Refuse(Names.OwnName,
           "its body asks for the function's name, and has to move",
           "write the name as a string");
}

} // namespace unrecurse
