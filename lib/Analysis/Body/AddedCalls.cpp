// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Goes by the qualifiers that are written, as nvcc does.

#include "unrecurse/Analysis/Body/AddedCalls.h"
#include "unrecurse/Analysis/Body/SpecialMembers.h"
#include "unrecurse/Analysis/Graph/LinkType.h"
#include "unrecurse/Source/Syntax.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace unrecurse {

/// Clang lets every lambda and constexpr function run on both sides.
static bool mayRunOnDevice(const FunctionDecl *Function,
                           const BuildFacts &Build) {
  if (!Function->getLangOpts().CUDA)
    return false;
  const auto *Enclosing =
      dyn_cast_or_null<FunctionDecl>(Function->getParentFunctionOrMethod());
  return !Build.ReadsHostCode || isWritten<CUDADeviceAttr>(*Function) ||
         (Function->hasAttr<CUDADeviceAttr>() &&
          !Function->hasAttr<CUDAHostAttr>()) ||
         Function->hasAttr<CUDAGlobalAttr>() ||
         (Function->isConstexpr() && Build.RelaxesConstexpr) ||
         (Enclosing && mayRunOnDevice(Enclosing, Build));
}

bool mayCall(const FunctionDecl *User, const FunctionDecl *Callee,
             const BuildFacts &Build) {
  Callee = Callee->getMostRecentDecl();
  if (!Callee->isUserProvided() || !mayRunOnDevice(User, Build))
    return true;
  if (!isWritten<CUDADeviceAttr>(*Callee))
    return Callee->isConstexpr() && Build.RelaxesConstexpr;
  return !Build.ReadsHostCode || !isWritten<CUDAHostAttr>(*User) ||
         isWritten<CUDAHostAttr>(*Callee);
}

bool mayMove(const FunctionDecl *User, QualType Type, const BuildFacts &Build) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class || !Class->hasDefinition() || Class->isTriviallyCopyable())
    return true;
  // Their constexpr constructors call functions that are not.
  if (StdType::of(Type).is({"optional", "variant"}) &&
      mayRunOnDevice(User, Build) && !Class->hasTrivialMoveConstructor())
    return false;
  const CXXConstructorDecl *Mover = findMover(Class, Type.isConstQualified());
  if (Mover && Mover->isUserProvided() && !mayCall(User, Mover, Build))
    return false;
  bool Copies = Mover ? Mover->isCopyConstructor() : Type.isConstQualified();
  return llvm::all_of(subobjectsOf(*Class), [&](QualType Part) {
    return mayMove(User, Copies ? Part.withConst() : Part, Build);
  });
}

bool mayCopy(const FunctionDecl *User, const CXXRecordDecl *Class,
             const BuildFacts &Build) {
  return mayMove(User,
                 Class->getASTContext().getCanonicalTagType(Class).withConst(),
                 Build);
}

/// Instantiates the move constructors of \p Type and its parts, which the
/// original may not use, so that they can be read.
static void defineMoves(QualType Type, const BuildFacts &Build) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class || !Class->hasDefinition() || !Build.Actions ||
      Class->isTriviallyCopyable() || Type.isDestructedType())
    return;
  for (CXXConstructorDecl *Move : llvm::to_vector(Class->ctors()))
    if (Move->isMoveConstructor() && Move->isUserProvided() &&
        Move->isImplicitlyInstantiable() && !Move->hasBody())
      Build.Actions->InstantiateFunctionDefinition(Move->getLocation(), Move,
                                                   /*Recursive=*/true);
  for (QualType Part : subobjectsOf(*Class))
    defineMoves(Part, Build);
}

bool mayMoveUnnoticed(const FunctionDecl *User, QualType Type,
                      const BuildFacts &Build) {
  defineMoves(Type, Build);
  return movesUnnoticed(Type) && mayMove(User, Type, Build);
}

} // namespace unrecurse
