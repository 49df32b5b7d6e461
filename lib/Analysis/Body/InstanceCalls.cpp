// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Merges what the instantiations say about each recursive call.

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
  const auto *Call = cast<CallExpr>(Edge.Site);
  Sites.insert(Call);
  std::optional<TokenRange> Tokens = Source.tokensOf(Call);
  if (!Tokens || implicitOperand(Call) || !Source.body().contains(*Tokens))
    return Refuse(Edge.Loc, "this recursive call is not written in the body",
                  "write the call out in the function");

  unsigned Target = Input.Map.indexOf(Edge.Callee).value_or(0);
  auto [It, IsNew] = Calls.try_emplace(*Tokens);
  CallSite &Site = It->second;
  Site.Edges.push_back(&Edge);
  Site.IsLambda = Input.Map.isInnerLambda(Edge.Callee);
  if (!Site.IsLambda && !llvm::is_contained(Site.Targets, Target))
    Site.Targets.push_back(Target);
  Site.IsVirtual = Edge.Kind == CallKind::Virtual;
  if (Site.Targets.size() > 1 && !isIndirect(Edge.Kind))
    Refuse(Edge.Loc, "this call goes to another function in each instantiation",
           "give the functions different names");
  if (!Site.IsLambda && endsInPack(Input.member().Definition)) {
    const FunctionDecl *Caller = Input.Map.ownerOf(Edge.Caller);
    size_t Count =
        Caller->getNumParams() + 1 - Input.member().Definition->getNumParams();
    ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
    Site.PassesPackOn &=
        llvm::equal(Arguments.take_back(Count),
                    Caller->parameters().take_back(Count), isPassedOn);
  }
  if (!IsNew)
    return;
  Site.Loc = Edge.Loc;
  Site.TemplateArguments = templateArgumentsOf(Call);
  const FunctionDecl *Caller = Input.Map.ownerOf(Edge.Caller);
  Site.Callee = Site.IsVirtual ? Call->getDirectCallee() : Edge.Callee;
  if (!Site.IsVirtual || (Site.Callee->isTemplateInstantiation() &&
                          haveSameTemplateArguments(Site.Callee, Caller)))
    Site.Callee = patternOf(Site.Callee);
  ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
  const Expr *Object = nullptr;
  if (Edge.Kind == CallKind::Pointer) {
    Site.Callee = declareAsCalled(*Call, *Edge.Callee);
    Site.Pointer = Source.tokensOf(Call->getCallee());
    if (!Site.Pointer)
      return Refuse(Edge.Loc, "this call's pointer is not written in the body",
                    "write the call out in the function");
  } else if (const auto *Member = dyn_cast<MemberExpr>(
                 Call->getCallee()->IgnoreParenImpCasts())) {
    Object = Member->getBase();
    Site.IsArrow = Member->isArrow();
  } else if (isa<CXXOperatorCallExpr>(Call) &&
             isa<CXXMethodDecl>(Edge.Callee)) {
    Object = Arguments.consume_front();
  } else if (!isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts())) {
    return Refuse(Edge.Loc, "the function is called through an expression",
                  "call it by its name");
  }
  if (Object) {
    const Expr *Bare = Object->IgnoreParenImpCasts();
    if (const auto *Star = dyn_cast<UnaryOperator>(Bare);
        Star && Star->getOpcode() == UO_Deref)
      Bare = Star->getSubExpr()->IgnoreParenImpCasts();
    // A lambda is checked to call only itself, or an equal copy.
    if (!isa<CXXThisExpr>(Bare) && !isLambdaCallOperator(Edge.Callee))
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
