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
#include "llvm/ADT/SetVector.h"

namespace unrecurse {

/// \p Type as it can be written anywhere after its declaration.
std::string printType(clang::QualType Type, const clang::ASTContext &Context);
/// Whether such text goes around a name, as an array's does, and not before it.
bool surroundsName(llvm::StringRef Type);
/// Such text, in a form that can stand before a name.
const ir::Expr *typeId(ir::Function &F, llvm::StringRef Type);
/// `&Class::function`, with a cast if it is overloaded.
const ir::Expr *pointerTo(const clang::CXXMethodDecl *Method, ir::Function &F);
/// The qualifiers that say where \p Function runs, each with a space after it.
std::string spaceOf(const clang::FunctionDecl *Function);

/// \p C with a member for each instantiation that it goes through, if it has
/// templates. Their other instantiations then keep the original body.
std::optional<Cycle> splitByInstance(const Cycle &C);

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
  /// \p Type as all of its functions can write it, before a name.
  const ir::Expr *spell(clang::QualType Type, ir::Function &F) const;
  void describe(ir::Cycle &Into) const;

  /// With the types of \p AsCalled, if that is given.
  ir::Signature describe(unsigned Index, ir::Function &F,
                         const clang::FunctionDecl *AsCalled = nullptr) const;
  /// What a member's callers get from the loop.
  clang::QualType resultOf(unsigned Index) const;
  /// As it is declared, by the instantiation if that has a loop of its own.
  clang::QualType ownResultOf(unsigned Index) const;
  /// Whether a member builds its result where its caller wants it.
  bool buildsResultInPlace(unsigned Index) const;
  /// Whether the caller makes the object that a parameter of a member is.
  bool isBuiltByCaller(unsigned Index, unsigned Parameter) const;

  /// The function that a member overrides, if a virtual call can land in it.
  const clang::CXXMethodDecl *rootOf(unsigned Index) const {
    return Roots.lookup(Index);
  }
  /// Whether a virtual call lands in a member only for an object of exactly its
  /// class. It takes the start of that, as no cast leads from a virtual base.
  bool takesWholeObject(unsigned Index) const {
    return RootsInVirtualBases.contains(rootOf(Index));
  }
  /// The type in which a member is given its `this`.
  clang::QualType objectOf(const clang::CXXMethodDecl *Declared,
                           unsigned Index) const;
  /// Virtual calls go by their object's class, as a vtable is out of reach.
  bool comparesClasses() const { return ComparesClasses; }
  ir::Override describeOverride(unsigned Index, ir::Function &F) const;
  /// Only the Class and the Definition; absent if no object can be made.
  std::optional<ir::Override>
  describePrototype(const clang::CXXMethodDecl *Target, ir::Function &F) const;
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

  // Instances.cpp

  /// Null unless a member stands for one instantiation.
  const ir::Expr *testForInstance(unsigned Index, ir::Function &F) const;
  /// \p Type without an alias that a member's template may come before.
  clang::QualType withoutLaterAlias(clang::QualType Type, unsigned Index) const;
  /// Whether a member's text can name \p Type.
  bool canName(clang::QualType Type, unsigned Index) const;
  /// What must come before a member's template, for it to name later classes.
  std::vector<std::string> forwardDeclarations(unsigned Index) const;

  /// Whether the loop frees what some destructor destroys.
  bool hasDelete() const;

private:
  static std::vector<ir::TemplateParameter>
  keyOf(const clang::FunctionDecl *Function,
        llvm::ArrayRef<unsigned> Omitted = {});
  void findRoots();
  bool shouldCompareClasses() const;
  std::optional<ir::Obstacle> checkVirtualCall(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkPointerCall(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkCall(const CallEdge &Edge) const;

  std::optional<ir::Obstacle> checkInstances() const;
  std::optional<ir::Obstacle> checkAliases(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkIndirectInstance(const CallEdge &Edge) const;
  std::optional<ir::Obstacle> checkExceptions() const;
  bool needsAllMembers() const;
  bool comesWhole() const;
  bool isOwnPrototype(const clang::CXXMethodDecl *Target) const;
  bool canCopyZeros(const clang::CXXMethodDecl *Target) const;
  bool hasPrototype(const clang::CXXMethodDecl *Target) const;
  llvm::SetVector<const clang::TagDecl *> namedClasses(unsigned Index,
                                                       bool &AreAllNamed) const;
  std::optional<ir::Obstacle> checkTemplates() const;

  const BuildFacts &Build;
  const Configurations &Configs;
  const clang::ASTContext &Context;

  llvm::DenseMap<unsigned, const clang::CXXMethodDecl *> Roots;

  llvm::DenseSet<const clang::CXXMethodDecl *> RootsInVirtualBases;
  std::optional<Variants> Varying;
  bool CallsBySignature, IsSpread = false, IsSplit = false,
                         ComparesClasses = false;
};

/// Whether an overrider's result is of another type than its base's.
bool isCovariant(clang::QualType Own, clang::QualType Travelling);

} // namespace unrecurse

#endif // UNRECURSE_LOWERING_CYCLELAYOUT_H
