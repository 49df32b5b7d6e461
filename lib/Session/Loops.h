// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Lowers a cycle, and runs the passes on it.

#ifndef UNRECURSE_LIB_SESSION_LOOPS_H
#define UNRECURSE_LIB_SESSION_LOOPS_H

#include "unrecurse/IR/Cycle.h"
#include "unrecurse/Lowering/Lower.h"
#include "unrecurse/Session/Findings.h"

namespace unrecurse {

using Loops = LoweredCycle;

/// A directive that cannot be read is an error of \p Unit.
std::variant<Loops, ir::Obstacle>
lowerCycle(const Cycle &C, const CycleFacts &Facts, const PreprocessorLog &Log,
           const BuildFacts &Build, const Configurations &Configs,
           const Options &Opts, UnitResult &Unit);

} // namespace unrecurse

#endif // UNRECURSE_LIB_SESSION_LOOPS_H
