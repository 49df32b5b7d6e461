// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Merges what the instantiations say about each recursive call.

#include "unrecurse/Analysis/Body/EvaluatedCode.h"
#include "unrecurse/Analysis/Body/Forwarding.h"
#include "unrecurse/Analysis/Body/InstanceFacts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unrecurse {

static bool endsInPack(const FunctionDecl *Function) {
  return !Function->param_empty() &&
         Function->parameters().back()->isParameterPack();
}

static ArrayRef<TemplateArgumentLoc> templateArgumentsOf(const CallExpr *Call) {
  const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
    return Name->template_arguments();
  const auto *Member = dyn_cast<MemberExpr>(Callee);
  return Member ? Member->template_arguments()
                : ArrayRef<TemplateArgumentLoc>();
}

/// A function with the types that a pointer spells. Its target may use aliases
/// that the caller does not see.
static const FunctionDecl *declareAsCalled(const CallExpr &Call,
                                           const FunctionDecl &Target) {
  ASTContext &Context = Target.getASTContext();
  const auto *Type = Call.getCallee()
                         ->getType()
                         ->getPointeeType()
                         ->castAs<FunctionProtoType>();
  FunctionDecl *Function = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), {}, SourceLocation(),
      Target.getDeclName(), QualType(Type, 0), nullptr, SC_None);
  SmallVector<ParmVarDecl *> Parameters;
  for (auto [Own, Spelt] : llvm::zip(Target.parameters(), Type->param_types()))
    Parameters.push_back(ParmVarDecl::Create(Context, Function, {}, {},
                                             Own->getIdentifier(), Spelt,
                                             nullptr, SC_None, nullptr));
  Function->setParams(Parameters);
  return Function;
}

void InstanceFacts::addCall(const CallEdge &Edge) {
  const auto *Call = cast<Expr>(Edge.Site);
  Sites.insert(Call);
  std::optional<TokenRange> Tokens = Source.tokensOf(Call);
  if (!Tokens || implicitOperand(Call) || !Source.body().contains(*Tokens))
    return Refuse(Edge.Loc, "this recursive call is not written in the body",
                  "write the call out in the function");

  auto [It, IsNew] = Calls.try_emplace(*Tokens);
  CallSite &Site = It->second;
  if (Edge.Kind == CallKind::Relayed)
    return addRelayedCall(Edge, Site);
  Suspending.insert(Call);
  if (const auto *New = dyn_cast<CXXNewExpr>(Call)) {
    Sites.insert(New->getConstructExpr());
    Suspending.insert(New->getConstructExpr());
  }
  addCallee(Edge, Site);
  if (Site.Targets.size() > 1 && !isIndirect(Edge.Kind))
    Refuse(Edge.Loc, "this call goes to another function in each instantiation",
           "give the functions different names");
  if (!Site.IsLambda && endsInPack(Input.member().Definition)) {
    const FunctionDecl *Caller = Input.Map.ownerOf(Edge.Caller);
    size_t Count =
        Caller->getNumParams() + 1 - Input.member().Definition->getNumParams();
    Site.PassesPackOn &=
        llvm::equal(invocationOf(Call).Arguments.take_back(Count),
                    Caller->parameters().take_back(Count), isPassedOn);
  }
  if (IsNew)
    addOperands(Edge, Call, Site);
}

/// The function that the call \p Edge names.
static const FunctionDecl *namedCallee(const CallEdge &Edge) {
  if (Edge.Kind == CallKind::Pointer && !isa<CXXMemberCallExpr>(Edge.Site))
    return declareAsCalled(*cast<CallExpr>(Edge.Site), *Edge.Callee);
  if (Edge.Kind != CallKind::Virtual)
    return Edge.Callee;
  const auto *Delete = dyn_cast<CXXDeleteExpr>(Edge.Site);
  return Delete ? classOf(Delete->getDestroyedType())->getDestructor()
                : invocationOf(Edge.Site).Callee;
}

void InstanceFacts::addCallee(const CallEdge &Edge, CallSite &Site) {
  unsigned Target = Input.Map.indexOf(Edge.Callee).value_or(0);
  Site.Edges.push_back(&Edge);
  Site.IsLambda = Input.Map.isInnerLambda(Edge.Callee);
  Site.IsVirtual = Edge.Kind == CallKind::Virtual;
  if (!Site.IsLambda && !llvm::is_contained(Site.Targets, Target))
    Site.Targets.push_back(Target);
  if (Site.Callee)
    return;
  Site.Loc = Edge.Loc;
  Site.Callee = namedCallee(Edge);
  if (Input.Map.namesInstances() && !Site.IsLambda)
    return;
  if (!Site.IsVirtual ||
      (Site.Callee->isTemplateInstantiation() &&
       haveSameTemplateArguments(Site.Callee, Input.Map.ownerOf(Edge.Caller))))
    Site.Callee = patternOf(Site.Callee);
}

void InstanceFacts::addRelayedCall(const CallEdge &Edge, CallSite &Site) {
  Suspending.insert(Edge.Last);
  Site.Edges.push_back(&Edge);
  Site.Loc = Edge.Loc;
  CallSite &Case = Site.Cases.emplace_back();
  addCallee(Edge, Case);
  // A lambda's result is deduced, and so has lost the user's words.
  if (!Site.Callee || !Case.IsLambda)
    Site.Callee = Edge.Callee;
  if (!Edge.LastLambda)
    return;
  addOperands(Edge, Edge.Last, Case);
  if (RelayingClosures.insert(cast<CXXMethodDecl>(Edge.LastLambda)->getParent())
          .second)
    LambdaBodies.push_back(
        Source.rangeOf(Edge.LastLambda->getBody()->getSourceRange()));
}

void InstanceFacts::addOperands(const CallEdge &Edge, const Expr *Call,
                                CallSite &Site) {
  const Expr *Object = nullptr;
  ArrayRef<const Expr *> Arguments = invocationOf(Call).Arguments;
  const auto *Written = dyn_cast<CallExpr>(Call);
  const Expr *Name =
      Written ? Written->getCallee()->IgnoreParenImpCasts() : nullptr;
  if (Written)
    Site.TemplateArguments = templateArgumentsOf(Written);

  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Call)) {
    Object = Delete->getArgument();
    Site.IsArrow = true;
  } else if (Edge.Kind == CallKind::Pointer) {
    const Expr *Pointer = Written->getCallee();
    if (isa<CXXMemberCallExpr>(Call)) {
      const auto *Selection = cast<BinaryOperator>(Name);
      Object = Selection->getLHS();
      Pointer = Selection->getRHS();
      Site.IsArrow = Selection->getOpcode() == BO_PtrMemI;
    }
    Site.Pointer = Source.tokensOf(Pointer);
    if (!Site.Pointer)
      return Refuse(Edge.Loc, "this call's pointer is not written in the body",
                    "write the call out in the function");
  } else if (const auto *Member = dyn_cast_or_null<MemberExpr>(Name)) {
    Object = Member->getBase();
    Site.IsArrow = Member->isArrow();
  } else if (isa<CXXOperatorCallExpr>(Call) &&
             isa<CXXMethodDecl>(Edge.Callee)) {
    Object = Written->getArg(0);
    Arguments =
        ArrayRef(Written->getArgs(), Written->getNumArgs()).drop_front();
  } else if (Name && !isa<DeclRefExpr>(Name)) {
    return Refuse(Edge.Loc, "the function is called through an expression",
                  "call it by its name");
  }

  if (Object) {
    const Expr *Bare = Object->IgnoreParenImpCasts();
    if (const auto *Star = dyn_cast<UnaryOperator>(Bare);
        Star && Star->getOpcode() == UO_Deref)
      Bare = Star->getSubExpr()->IgnoreParenImpCasts();
    // A lambda is checked to call only itself, or an equal copy.
    if (!isa<CXXThisExpr>(Bare) || !Written)
      if (!isLambdaCallOperator(Edge.Callee))
        Site.Object = Source.tokensOf(Object);
    Site.NeedsRvalue =
        !Site.IsArrow && !asWritten(Object)->isLValue() &&
        cast<CXXMethodDecl>(Edge.Callee)->getRefQualifier() != RQ_None;
    QualType Named = Object->IgnoreImpCasts()->getType();
    const ASTContext &Context = Edge.Caller->getASTContext();
    Site.ObjectPointer = !Site.IsArrow ? Context.getPointerType(Named)
                         : Named->isPointerType() ? Named.getUnqualifiedType()
                                                  : Object->getType();
  }
  if (!Site.IsLambda && endsInPack(Site.Callee))
    Arguments = Arguments.take_front(Site.Callee->getNumParams() - 1);
  for (const Expr *Argument : Arguments)
    Site.Arguments.push_back(Source.tokensOf(Argument));
}

} // namespace unrecurse
