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
  const auto *Method = dyn_cast<CXXMethodDecl>(Target);
  QualType Written =
      asWritten(cast<CallExpr>(Edge.Site)->getCallee())->getType();
  if (Method && Method->isInstance())
    return Through("a pointer to a member");
  if (!Written->isFunctionType() && !Written->isFunctionPointerType())
    return Through("an object that converts to a function pointer");
  if (ownerOf(Edge.Caller)->isTemplateInstantiation() ||
      Target->getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return Through("a function pointer and a template");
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
  const FunctionDecl *Function = C.Members[Index].Definition;
  auto Print = [&](QualType Type) {
    return typeId(F, printType(Type, Context));
  };
  SmallVector<const ir::Expr *> Parameters;
  for (const ParmVarDecl *Parameter : Function->parameters())
    Parameters.push_back(Print(Parameter->getType()));
  return ir::Override{.Target = F.primitive(ir::Primitive::OwnCode,
                                            {Print(Function->getReturnType()),
                                             F.join(Parameters, ", "),
                                             F.text(Function->getName())})};
}

} // namespace unrecurse
