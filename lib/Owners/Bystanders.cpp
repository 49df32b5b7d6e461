// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Every `shared_ptr` frees its object through the same virtual call. So the
/// call graph has one cycle for all shared objects that hold a `shared_ptr`,
/// though they may have nothing to do with each other.
///
/// Walks the calls of a cycle, and steps over the insides of `shared_ptr`.

#include "Checks.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace unrecurse {

/// What the `shared_ptr` points to that \p Function is a member of; else null.
static QualType sharedBy(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!Method)
    return {};
  const ASTContext &Context = Function.getASTContext();
  StdType Pointer =
      StdType::of(Context.getCanonicalTagType(Method->getParent()));
  // libstdc++ keeps most members in a base.
  if (!Pointer.is({"shared_ptr", "__shared_ptr"}))
    return {};
  return Context.getBaseElementType(Pointer.argument(0));
}

/// Whether a `shared_ptr` to \p Pointee may call \p Function to free it.
static bool mayFree(const FunctionDecl &Function, QualType Pointee) {
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function);
  // Any other function of the user's may be a deleter.
  if (!Destructor)
    return !isInSystemHeader(Function) && !isInRuntime(Function);
  const CXXRecordDecl *Class = Pointee->getAsCXXRecordDecl();
  return Pointee->isVoidType() ||
         (Class && (declaresSameEntity(Destructor->getParent(), Class) ||
                    Destructor->getParent()->isDerivedFrom(Class)));
}

bool isInRuntime(const FunctionDecl &Function) {
  return StringRef(Function.getQualifiedNameAsString())
      .starts_with("unrecurse::");
}

bool isBystander(const CycleMember &Member, const Cycle &C) {
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert_range(Member.Instances);
  for (size_t Index = 0; Index != Reached.size(); ++Index) {
    const FunctionDecl *Caller = Reached[Index];
    QualType Pointee = sharedBy(*Caller);
    for (const CallEdge &Edge : C.Edges) {
      if (Pointee.isNull() ? Edge.Caller != Caller
                           : !mayFree(*Edge.Callee, Pointee))
        continue;
      if (llvm::is_contained(Member.Instances, Edge.Callee))
        return false;
      Reached.insert(Edge.Callee);
    }
  }
  return true;
}

} // namespace unrecurse
