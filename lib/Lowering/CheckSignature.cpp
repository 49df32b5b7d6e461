// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Refuses functions of the kinds that no loop can stand for.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Source/RawLexer.h"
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

/// The innermost scope around \p From that may declare \p Name; or null.
static const DeclContext *scopeOf(DeclarationName Name,
                                  const FunctionDecl *From) {
  for (const DeclContext *Scope = From->getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    if (Class ? Class->getDeclName() != Name && Class->hasMemberName(Name)
              : Scope->isFileContext() && (!Scope->lookup(Name).empty() ||
                                           !Scope->using_directives().empty()))
      return Scope->getPrimaryContext();
  }
  return nullptr;
}

/// Whether \p Name means in the body of \p S what it does in the signature of
/// \p Callee.
static bool meansTheSame(const IdentifierInfo &Name, const FunctionDecl *Callee,
                         const Subject &S) {
  auto IsNamed = [&](const NamedDecl *D) {
    return D->getIdentifier() == &Name;
  };
  if (Name.isKeyword(S.Context.getLangOpts()) ||
      llvm::any_of(templateParameters(Callee), IsNamed))
    return true;
  const DeclContext *Scope = scopeOf(&Name, Callee);
  if (!Scope || Scope != scopeOf(&Name, S.Pattern) ||
      llvm::any_of(Callee->parameters(), IsNamed) ||
      S.Names.LocalNames.contains(Name.getName()))
    return false;
  return Scope->isRecord() ||
         llvm::all_of(Scope->lookup(&Name), [&](const NamedDecl *D) {
           return S.Context.getSourceManager().isBeforeInTranslationUnit(
               D->getCanonicalDecl()->getLocation(),
               S.Pattern->getBody()->getBeginLoc());
         });
}

/// A caller repeats its callee's types, and dependent ones have no full name.
static void checkCalleeTypes(const CallSite &Site, const Subject &S) {
  const FunctionDecl *Callee =
      S.Layout.cycle().Members[Site.Targets.front()].Definition;
  SmallVector<QualType> Types = {Callee->getReturnType()};
  for (const ParmVarDecl *Parameter : Callee->parameters())
    Types.push_back(Parameter->getType());
  for (QualType Type : Types) {
    if (Callee == S.Pattern || !Type->isDependentType())
      continue;
    std::string Text = printType(Type, S.Context);
    bool IsMember = false;
    for (RawLexer Words(Text); Words.next();
         IsMember =
             Words.token().isOneOf(tok::coloncolon, tok::period, tok::arrow) ||
             (IsMember && Words.word() == "template"))
      if (!IsMember && !Words.word().empty() &&
          !meansTheSame(S.Context.Idents.get(Words.word()), Callee, S))
        S.Refuse(Site.Loc,
                 "the signature of the function that this calls has '" +
                     Words.word() + "', which means something else here",
                 "write its types with template parameters and full names");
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
  if (hasText() &&
      Source.spelling(Source.indexOf(Pattern->getBody()->getBeginLoc())) != "{")
    Refuse(Pattern->getBody()->getBeginLoc(), "its body opens with a digraph",
           "write '{'");
  // The loop returns such a result by a reference to its variable.
  const auto *Auto = dyn_cast<AutoType>(Pattern->getDeclaredReturnType());
  if (QualType Result = Input.member().Instances.front()->getReturnType();
      Auto && Auto->isDecltypeAuto() && !Layout.callsBySignature() &&
      (Result->isRecordType() || Result.hasQualifiers()))
    Refuse(Loc, "'decltype(auto)' makes its result const, or an object",
           "write the return type out");
  if (isLambdaCallOperator(Pattern))
    checkLambda(*this);
  for (const CallSite &Site : llvm::make_second_range(Facts.calls()))
    if (!Site.IsLambda && !Layout.cycle().IsByInstance && !Site.isRelayed())
      checkCalleeTypes(Site, *this);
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
