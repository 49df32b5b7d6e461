// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A cycle through several instantiations of its templates, as when
/// `search<Axis>` calls `search<(Axis + 1) % 3>`. Each is a function of its own
/// in the loop, and finds its number from its arguments.

#ifndef UNRECURSE_LOWERING_VARIANTS_H
#define UNRECURSE_LOWERING_VARIANTS_H

#include "unrecurse/Analysis/Graph/Cycles.h"
#include <map>

namespace unrecurse {

class Variants {
public:
  /// Absent unless only integer arguments of the functions themselves change,
  /// and all their values make one cycle.
  static std::optional<Variants> find(const Cycle &C);

  /// The positions of the template parameters that change.
  llvm::ArrayRef<unsigned> positions() const { return Positions; }
  unsigned count() const { return Numbers.size(); }

  // These give constant expressions for the body of the function \p Member.
  /// Whether the instantiation is one of those that were seen.
  std::string isKnown(const clang::FunctionDecl *Member) const;
  std::string ownNumber(const clang::FunctionDecl *Member) const;
  std::string calleeNumber(const clang::FunctionDecl *Member,
                           clang::SourceLocation Call) const;
  /// What \p Call passes for the parameter at `positions()[Index]`.
  std::string calleeValue(const clang::FunctionDecl *Member,
                          clang::SourceLocation Call, unsigned Index) const;

private:
  struct Variant {
    const clang::FunctionDecl *Member;
    std::vector<int> Values;
    bool operator==(const Variant &) const = default;
  };

  std::optional<Variant> variantOf(const clang::FunctionDecl *Instance) const;
  bool number(const Cycle &C);
  bool isOneCycle() const;
  std::string conditionFor(const Variant &Own) const;
  std::string
  select(const clang::FunctionDecl *Member,
         llvm::function_ref<std::optional<int>(unsigned)> ValueFor) const;

  std::vector<unsigned> Positions;
  std::vector<Variant> Numbers;
  /// By the caller's number and the call.
  std::map<std::pair<unsigned, clang::SourceLocation>, unsigned> Callees;
};

} // namespace unrecurse

#endif // UNRECURSE_LOWERING_VARIANTS_H
