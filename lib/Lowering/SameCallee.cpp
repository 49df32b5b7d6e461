// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// With another file's types, a template's recursive call may go to an overload
/// or to another instantiation. Asserts what keeps each call as it was seen.

#include "Lowerer.h"
#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/Forwarding.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace unrecurse {

/// What an argument's type must share with its parameter's, for deduction to
/// give the same template arguments again.
static Primitive likenessFor(const ParmVarDecl *Parameter) {
  QualType Type = Parameter->getType(), Referent = Type.getNonReferenceType();
  if (isForwardingReference(Parameter) ||
      (Type->isLValueReferenceType() && !Referent.isConstQualified()))
    return Primitive::SameObject;
  return Referent->isPointerType() &&
                 Referent->getPointeeType().isConstQualified()
             ? Primitive::SamePointee
             : Primitive::SameValue;
}

static bool areAlike(Primitive Wanted, QualType Parameter, QualType Argument,
                     const ASTContext &Context) {
  auto Compared = [&](QualType Type) {
    Type = Type.getNonReferenceType().getCanonicalType();
    if (Wanted == Primitive::SameObject)
      return Type;
    Type = Context.getAdjustedParameterType(Type).getUnqualifiedType();
    return Wanted == Primitive::SamePointee && Type->isPointerType()
               ? Context.getPointerType(Type->getPointeeType().withConst())
               : Type;
  };
  return Context.hasSameType(Compared(Parameter), Compared(Argument));
}

static bool isOverloaded(const FunctionDecl *Function) {
  return !Function->getDeclContext()
              ->getRedeclContext()
              ->lookup(Function->getDeclName())
              .isSingleResult();
}

static bool deducesArguments(const CallEdge &Edge) {
  const FunctionTemplateDecl *Template = Edge.Callee->getPrimaryTemplate();
  if (!Template || !isa<CallExpr>(Edge.Site))
    return false;
  const Expr *Name =
      cast<CallExpr>(Edge.Site)->getCallee()->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(Name);
  return (Member ? Member->getNumTemplateArgs()
                 : cast<DeclRefExpr>(Name)->getNumTemplateArgs()) <
         Template->getTemplateParameters()->size();
}

static bool mayHoldAnyType(const FieldDecl *Field) {
  const Type *Element = Field->getType()->getBaseElementTypeUnsafe();
  return Element->isDependentType() && !Element->isPointerOrReferenceType();
}

/// Whether a template argument decides what a base of \p Class holds.
static bool inheritsAnyType(const CXXRecordDecl *Class) {
  return llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Specifier) {
    const CXXRecordDecl *Base = Specifier.getType()->getAsCXXRecordDecl(),
                        *Written = Base->getTemplateInstantiationPattern();
    return (Written && llvm::any_of(Written->fields(), mayHoldAnyType)) ||
           inheritsAnyType(Base);
  });
}

namespace {

struct CalleeChecker : Lowerer {
  const CallSite &Site;

  const ir::Expr *forTypeOnly(const Expr *E) {
    ir::Expr Text = *Types.unevaluated(E);
    for (ir::Access &A : Text.Accesses)
      A.Reads = A.MayWrite = A.Overwrites = false;
    return F->add(std::move(Text));
  }

  void assertAlike(Primitive Trait, const ir::Expr *Wanted,
                   const ir::Expr *Given) {
    ir::Expr Assertion =
        *F->text({"static_assert(",
                  ",\n              \"rewrite the original again for this "
                  "instantiation\");"},
                 F->primitive(Trait, {Wanted, Given}));
    Assertion.Summary.emplace();
    B.verbatim(F->add(std::move(Assertion)));
  }

  void assertSameArgument(unsigned Index, const Expr *Argument) {
    const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
    if (!Argument->isTypeDependent() || isPassedOn(Argument, Parameter) ||
        !(isOverloaded(Site.Callee) ||
          (Parameter->getType()->isDependentType() &&
           deducesArguments(*Site.Edges.front()))))
      return;
    // A conversion that was seen shows that this argument decides nothing.
    Primitive Wanted = likenessFor(Parameter);
    for (const CallEdge *Edge : Site.Edges)
      if (const Expr *Given =
              asWritten(invocationOf(Edge->Site).Arguments[Index]);
          isa<InitListExpr>(Given) ||
          !areAlike(Wanted, Edge->Callee->getParamDecl(Index)->getType(),
                    Given->getType(), Context))
        return;
    if (const ir::Expr *Given = forTypeOnly(Argument); !Given->NoType)
      assertAlike(Wanted,
                  Layout.callsBySignature() ? Types.print(Parameter->getType())
                                            : F->typeOf(Sig.Parameters[Index]),
                  F->text({"decltype((", "))"}, Given));
  }

  /// A derived class may hide the function.
  void assertSameClass() {
    const auto *Method = cast<CXXMethodDecl>(Site.Callee);
    const Expr *Object = Names.Expressions.at(*Site.Object);
    QualType Written = Object->getType();
    if (Site.IsArrow && Written->isPointerType())
      Written = Written->getPointeeType();
    if (!Object->isTypeDependent() ||
        declaresSameEntity(Written->getAsCXXRecordDecl(), Method->getParent()))
      return;

    if (isa<CXXDestructorDecl>(Method))
      return Refuse(Site.Loc, "in another file, this may destroy another class",
                    "cast the pointer to the function's own class");
    const ir::Expr *Given = forTypeOnly(Object);
    if (Given->NoType)
      return;
    Given = F->text({"decltype(", ")"}, objectPointer(Given, Site.IsArrow));
    const ir::Expr *Own =
        !Layout.callsBySignature() && Sig.Self
            ? F->typeOf(Sig.Self)
            : Types.print(Context.getPointerType(
                  Context.getCanonicalTagType(Method->getParent())));
    if (llvm::all_of(Site.Edges, [](const CallEdge *Edge) {
          const auto *Call = cast<CallExpr>(Edge->Site);
          const auto *Member =
              dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
          const Expr *Seen = Member ? Member->getBase() : Call->getArg(0);
          QualType Type = Seen->IgnoreImpCasts()->getType();
          return declaresSameEntity(
              Type->getPointeeOrArrayElementType()->getAsCXXRecordDecl(),
              cast<CXXMethodDecl>(Edge->Callee)->getParent());
        }))
      return assertAlike(Primitive::SamePointee, Own, Given);
    if (isOverloaded(Method) || Method->getDescribedTemplate() ||
        Method->isStatic())
      return Refuse(Site.Loc,
                    "in another file, this call's object may have a function "
                    "that hides this one",
                    "cast the object to the function's own class");
    auto MemberOf = [&](const ir::Expr *Pointer) {
      return F->text({"decltype(&", "::" + Method->getNameAsString() + ")"},
                     F->primitive(Primitive::Pointee, Pointer));
    };
    assertAlike(Primitive::SameValue, MemberOf(Own), MemberOf(Given));
  }

  /// Given a temporary in another file, a function that passes a forwarding
  /// reference on by its name calls another instantiation.
  void assumeSameInstance(unsigned Index) {
    const ParmVarDecl *Parameter = Site.Callee->getParamDecl(Index);
    std::optional<TokenRange> Tokens = Site.Arguments[Index];
    if (!Layout.callsBySignature() && !Facts.isForwarded(Index) &&
        isForwardingReference(Parameter) && Tokens &&
        Tokens->First == Tokens->Last &&
        Names.ByToken.lookup(Tokens->First).Decl == Parameter)
      assume(Primitive::IsLvalue, "decltype(" + Parameter->getName() + ")");
  }
};

} // namespace

void Lowerer::assertSameCallee(const CallSite &Site,
                               ArrayRef<const Expr *> Arguments) {
  if (!Pattern->isDependentContext() || !Layout.isSharedWithOtherFiles())
    return;
  CalleeChecker Checker = {*this, Site};
  for (unsigned Index = 0; Index != Arguments.size(); ++Index)
    Checker.assumeSameInstance(Index);
  if (Site.IsVirtual)
    return;
  if (Site.Object)
    Checker.assertSameClass();
  for (auto [Index, Argument] : llvm::enumerate(Arguments))
    if (Argument)
      Checker.assertSameArgument(Index, Argument);
}

/// A virtual call's target is looked up in a copy of zeros, which must not run
/// the constructor of a member that another file brings.
void Lowerer::assumeQuietCopy() {
  if (!Layout.rootOf(Input.Index) || Layout.comparesClasses() ||
      !Pattern->isDependentContext() || !Layout.isSharedWithOtherFiles())
    return;
  const CXXRecordDecl *Written = cast<CXXMethodDecl>(Pattern)->getParent();
  auto Assume = [&](const Twine &Spelled, QualType Seen) {
    if (!Seen.getUnqualifiedType().isTriviallyCopyableType(Context))
      Refuse(Pattern->getLocation(),
             "its vtable is looked up in a copy, which may have effects with "
             "another file's template arguments",
             "hold '" + Seen.getAsString() + "' through a pointer");
    assume(Primitive::IsTrivial, Spelled);
  };
  for (const FunctionDecl *Instance : Input.member().Instances) {
    const CXXRecordDecl *Class = cast<CXXMethodDecl>(Instance)->getParent();
    for (auto [Field, Seen] : llvm::zip(Written->fields(), Class->fields()))
      if (mayHoldAnyType(Field) && Field->getIdentifier())
        Assume("decltype(" + Written->getName() + "::" + Field->getName() + ")",
               Seen->getType());
    const TemplateParameterList *Parameters =
        Written->getDescribedTemplateParams();
    if (!Parameters || !inheritsAnyType(Class))
      continue;
    for (auto [Parameter, Seen] :
         llvm::zip(*Parameters, cast<ClassTemplateSpecializationDecl>(Class)
                                    ->getTemplateInstantiationArgs()
                                    .asArray()))
      if (Seen.getKind() == TemplateArgument::Type &&
          Parameter->getIdentifier())
        Assume(Parameter->getName(), Seen.getAsType());
  }
}

} // namespace unrecurse
