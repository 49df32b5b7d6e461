// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the functions of a cycle must agree on: their numbers, how they pass
/// arguments, and how a virtual call finds them.

#ifndef UNRECURSE_LOWERING_CYCLELAYOUT_H
#define UNRECURSE_LOWERING_CYCLELAYOUT_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include "unrecurse/IR/Function.h"
#include "unrecurse/Lowering/Variants.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class ASTContext;
class CXXMethodDecl;
class QualType;
} // namespace clang

namespace unrecurse {

/// \p Type as it can be written anywhere after its declaration.
std::string printType(clang::QualType Type, const clang::ASTContext &Context);
/// Whether such text goes around a name, as an array's does, and not before it.
bool surroundsName(llvm::StringRef Type);
/// Such text, in a form that can stand before a name.
const ir::Expr *typeId(ir::Function &F, llvm::StringRef Type);
/// The template that \p Function was made from, or else itself.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function);

/// Whether both are instantiations with the same arguments, or neither is one.
bool haveSameTemplateArguments(const clang::FunctionDecl *A,
                               const clang::FunctionDecl *B);

class CycleLayout {
public:
  CycleLayout(const Cycle &C, const CycleFacts &Facts, const BuildFacts &Build,
              bool PrefersMachine = false);

  /// Why the cycle as a whole cannot become a loop.
  std::optional<ir::Obstacle> findObstacle() const;

  const Cycle &cycle() const { return C; }
  const CycleFacts &facts() const { return Facts; }
  /// Other files may instantiate it with types that were not seen.
  bool isSharedWithOtherFiles() const;
  /// Several functions share a machine; a single one can be a loop in place.
  bool needsMachine() const {
    return PrefersMachine || C.Members.size() > 1 || Varying;
  }
  /// Set if it goes through several instantiations of its templates.
  const std::optional<Variants> &variants() const { return Varying; }
  /// Another file or configuration may have some of its functions only.
  bool isSplit() const { return IsSplit; }
  /// Another file's machine of the same name may run other code.
  bool isPerFile() const;
  /// The template parameters whose arguments its functions have in common.
  std::vector<ir::TemplateParameter> templateKey() const;

  /// \p Function is a member's definition, or one of its instances.
  std::optional<unsigned> indexOf(const clang::FunctionDecl *Function) const;
  /// The calls that a member makes, in the order of the cycle's.
  llvm::ArrayRef<const CallEdge *> edgesFrom(unsigned Index) const {
    return EdgesFrom[Index];
  }
  /// Whether \p Function is a lambda that is rewritten with the member around
  /// it.
  bool isInnerLambda(const clang::FunctionDecl *Function) const;
  /// That member's instance, for such a lambda; else \p Function.
  const clang::FunctionDecl *ownerOf(const clang::FunctionDecl *Function) const;
  ir::Callee describe(unsigned Index, ir::Function &F) const;
  /// Whether a member builds its result where its caller wants it.
  bool buildsResultInPlace(unsigned Index) const;
  /// Whether the caller makes the object that a parameter of a member is.
  bool isBuiltByCaller(unsigned Index, unsigned Parameter) const;

  /// The function that a member overrides, if a virtual call can land in it.
  const clang::CXXMethodDecl *rootOf(unsigned Index) const {
    return Roots.lookup(Index);
  }
  /// Virtual calls go by their object's class, as a vtable is out of reach.
  bool comparesClasses() const { return ComparesClasses; }
  /// `&Base::function` for such a member, or what stands for it.
  const ir::Expr *memberPointer(unsigned Index, ir::Function &F) const;
  /// What such a member's class has in its vtable; or, given an \p Object,
  /// whether a call on that goes there.
  const ir::Expr *lookUpTarget(unsigned Index, ir::Function &F,
                               const ir::Expr *Object = nullptr) const;

private:
  static std::vector<ir::TemplateParameter>
  keyOf(const clang::FunctionDecl *Function,
        llvm::ArrayRef<unsigned> Omitted = {});
  void findRoots();
  bool shouldCompareClasses() const;
  std::optional<ir::Obstacle> checkVirtualCall(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkExceptions() const;
  std::optional<ir::Obstacle> checkTemplates() const;

  const Cycle &C;
  const CycleFacts &Facts;
  const BuildFacts &Build;
  const clang::ASTContext &Context;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Indices;
  llvm::DenseMap<unsigned, const clang::CXXMethodDecl *> Roots;
  std::vector<std::vector<const CallEdge *>> EdgesFrom;
  std::optional<Variants> Varying;
  const bool PrefersMachine;
  bool IsSplit = false, ComparesClasses = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LOWERING_CYCLELAYOUT_H
