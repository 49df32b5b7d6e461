// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Follows a parameter that counts to a limit through the values it can take.

#ifndef UNRECURSE_LIB_PASSES_COUNTER_H
#define UNRECURSE_LIB_PASSES_COUNTER_H

#include "unrecurse/IR/Function.h"

namespace unrecurse {

class Counter {
public:
  /// Beyond this and zero it might wrap, or compare as unsigned.
  static constexpr int Largest = 127;

  /// The parameter at \p Index must be an integer that nothing writes.
  Counter(const ir::Function &F, unsigned Index) : F(F), Index(Index) {}

  /// The most calls that can nest below one in which it is \p Now.
  std::optional<unsigned> depthFrom(int Now);

private:
  std::optional<int> stepOf(const ir::Expr *Argument) const;

  const ir::Function &F;
  const unsigned Index;
  llvm::DenseMap<int, std::optional<unsigned>> Depths;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_PASSES_COUNTER_H
