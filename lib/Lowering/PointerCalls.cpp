// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Checks that a cycle's calls through pointers can be compared with its
/// functions. Each spells its own address, as a caller may not see its name.

#include "unrecurse/Lowering/CycleLayout.h"
#include "unrecurse/Source/Refusal.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unrecurse {

std::optional<ir::Obstacle>
CycleLayout::checkPointerCall(const CallEdge &Edge) const {
  auto Through = [&](const Twine &What) {
    return obstacle(Edge.Loc, "it goes through " + What,
                    "call the function by its name");
  };
  const FunctionDecl *Target = Edge.Callee;
  const Expr *Callee = cast<CallExpr>(Edge.Site)->getCallee();
  QualType Written = asWritten(Callee)->getType();
  if (isa<CXXMemberCallExpr>(Edge.Site)) {
    const auto *Method = cast<CXXMethodDecl>(Target);
    QualType Type =
        cast<BinaryOperator>(Callee->IgnoreParens())->getRHS()->getType();
    if (Method->isVirtual() || Method->getRefQualifier() != RQ_None ||
        Method->isConst() !=
            Type->getPointeeType()->castAs<FunctionType>()->isConst() ||
        !declaresSameEntity(
            Type->castAs<MemberPointerType>()->getMostRecentCXXRecordDecl(),
            Method->getParent()))
      return Through("a pointer to a member that may be virtual, have other "
                     "qualifiers, or be of another class");
  } else if (!Written->isFunctionType() && !Written->isFunctionPointerType()) {
    return Through("an object that converts to a function pointer");
  }
  if ((ownerOf(Edge.Caller)->isTemplateInstantiation() ||
       Target->isTemplateInstantiation()) &&
      !C.IsByInstance)
    return Through("a function pointer and a template");
  if (Target->isFunctionTemplateSpecialization())
    return Through("a pointer to a function template's instantiation");
  if (!indexOf(Target) || !Target->getIdentifier() ||
      Target->getFriendObjectKind() || Target->getLocation().isMacroID())
    return Through("a pointer to a function that cannot name itself");
  if (Target->getDeclaredReturnType()->getContainedDeducedType())
    return obstacle(
        Edge.Loc,
        "this pointer may go to a function whose return type is deduced",
        "write the return type out");
  return std::nullopt;
}

std::optional<ir::Override>
CycleLayout::describeAddress(unsigned Index, ir::Function &F) const {
  if (llvm::none_of(C.Edges, [&](const CallEdge &Edge) {
        return Edge.Kind == CallKind::Pointer && indexOf(Edge.Callee) == Index;
      }))
    return std::nullopt;
  const FunctionDecl *Function = C.Members[Index].Instances.front();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction())
    return ir::Override{
        .Target = F.primitive(ir::Primitive::CodeAt, pointerTo(Method, F))};
  auto Print = [&](QualType Type) { return spell(Type, F); };
  SmallVector<const ir::Expr *> Parameters;
  for (const ParmVarDecl *Parameter : Function->parameters())
    Parameters.push_back(Print(Parameter->getType()));
  return ir::Override{.Target = F.primitive(ir::Primitive::OwnCode,
                                            {Print(Function->getReturnType()),
                                             F.join(Parameters, ", "),
                                             F.text(Function->getName())})};
}

} // namespace unrecurse
