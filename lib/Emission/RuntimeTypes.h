// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Spells the runtime's types for a plan: the stacks, a machine and its parts.

#ifndef UNRECURSE_LIB_EMISSION_RUNTIMETYPES_H
#define UNRECURSE_LIB_EMISSION_RUNTIMETYPES_H

#include "Storage.h"

namespace unrecurse {

/// The runtime's class for the way that the result of \p F accumulates.
std::string reductionOf(const ir::Function &F);

class RuntimeTypes {
public:
  /// Declares a name for a type, and gives it.
  using Aliaser =
      llvm::function_ref<std::string(llvm::StringRef Hint, std::string Type)>;

  /// \p IsMeasurable is as in BodyStyle.
  RuntimeTypes(const ir::Function &F, const StackPlan &Plan, Storage &Variables,
               bool IsMeasurable)
      : F(F), Plan(Plan), Variables(Variables),
        IsMeasured(IsMeasurable && !F.Parent.IsSplit &&
                   !F.Parent.HasTemplates) {}

  /// The storage for frames, and for pinned records.
  std::string frames(const std::string &Frame, Aliaser Alias) const;
  std::string records(const std::string &Record) const;

  /// Whether the machine learns its sizes from its parts, and not from its key.
  bool isMeasured() const { return IsMeasured; }
  std::string machine() const;
  /// The template arguments that name a machine's stacks.
  std::string stacks(const std::string &Frame, const std::string &Record) const;
  std::string part(llvm::StringRef Machine, const ir::Signature &Called) const;
  /// The template argument that puts a machine's loop in a function of its own.
  std::string apart() const;

  /// The function's name, for the message of an overflow.
  std::string name() const;
  /// What \p Spell gives for the position of each invariant.
  std::string
  listInvariants(llvm::function_ref<std::string(unsigned)> Spell) const;
  /// What starts a machine in the function, given its argument at each
  /// position.
  std::string
  firstArguments(llvm::function_ref<std::string(unsigned)> Spell) const;

private:
  std::string storage(const std::string &Start,
                      std::optional<unsigned> LocalBytes = std::nullopt,
                      unsigned GrownBytes = 0) const;
  std::string reduction() const;
  std::string area() const;

  const ir::Function &F;
  const StackPlan &Plan;
  Storage &Variables;
  const bool IsMeasured;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_EMISSION_RUNTIMETYPES_H
