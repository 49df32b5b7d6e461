// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the functions of a cycle must agree on: their numbers, how they pass
/// arguments, and how a virtual call finds them.

#ifndef UNRECURSE_LOWERING_CYCLELAYOUT_H
#define UNRECURSE_LOWERING_CYCLELAYOUT_H

#include "unrecurse/Analysis/Graph/CycleMap.h"
#include "unrecurse/IR/Cycle.h"
#include "unrecurse/Lowering/Variants.h"
#include "unrecurse/Source/Configurations.h"
#include "llvm/ADT/DenseMap.h"

namespace unrecurse {

/// \p Type as it can be written anywhere after its declaration.
std::string printType(clang::QualType Type, const clang::ASTContext &Context);
/// Whether such text goes around a name, as an array's does, and not before it.
bool surroundsName(llvm::StringRef Type);
/// Such text, in a form that can stand before a name.
const ir::Expr *typeId(ir::Function &F, llvm::StringRef Type);

/// Those of the function, then those of the classes around it.
llvm::SmallVector<const clang::NamedDecl *>
templateParameters(const clang::FunctionDecl *F);

class CycleLayout : public CycleMap {
public:
  CycleLayout(const Cycle &C, const CycleFacts &Facts, const BuildFacts &Build,
              const Configurations &Configs,
              ir::Convention Preferred = ir::Convention::OwnParameters);

  /// Why the cycle as a whole cannot become a loop.
  std::optional<ir::Obstacle> findObstacle() const;

  /// Whether its convention is ir::Convention::Signatures.
  bool callsBySignature() const { return CallsBySignature; }
  /// Set if it goes through several instantiations of its templates.
  const std::optional<Variants> &variants() const { return Varying; }
  /// Another file or configuration may have some of its functions only.
  bool isSplit() const { return IsSplit; }
  /// Another file's cycle of the same name may run other code.
  bool isPerFile() const;
  void describe(ir::Cycle &Into) const;

  /// With the types of \p AsCalled, if that is given.
  ir::Signature describe(unsigned Index, ir::Function &F,
                         const clang::FunctionDecl *AsCalled = nullptr) const;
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
  ir::Override describeOverride(unsigned Index, ir::Function &F) const;
  /// `&Base::function` for a member, or what stands for it.
  const ir::Expr *memberPointer(unsigned Index, ir::Function &F) const;
  /// Whether the calls that may land in a member can also be made directly.
  bool mayHaveLeaves(unsigned Index) const;
  /// The leaves that are safe to name at the end of the file, and worth it.
  ir::LeafLists listLeaves(const Configurations &Configs,
                           const PreprocessorLog &Log) const;

  /// How a member names itself, if a call through a pointer can land in it.
  std::optional<ir::Override> describeAddress(unsigned Index,
                                              ir::Function &F) const;

private:
  static std::vector<ir::TemplateParameter>
  keyOf(const clang::FunctionDecl *Function,
        llvm::ArrayRef<unsigned> Omitted = {});
  void findRoots();
  bool shouldCompareClasses() const;
  std::optional<ir::Obstacle> checkVirtualCall(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkPointerCall(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkExceptions() const;
  std::optional<ir::Obstacle> checkTemplates() const;

  const BuildFacts &Build;
  const clang::ASTContext &Context;

  llvm::DenseMap<unsigned, const clang::CXXMethodDecl *> Roots;

  std::optional<Variants> Varying;
  const bool CallsBySignature;
  bool IsSplit = false, ComparesClasses = false;
};

} // namespace unrecurse

#endif // UNRECURSE_LOWERING_CYCLELAYOUT_H
