// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reports the cycles that go through several units.

#ifndef UNRECURSE_LIB_DRIVER_SPANNINGCYCLES_H
#define UNRECURSE_LIB_DRIVER_SPANNINGCYCLES_H

#include "unrecurse/Driver/Unit.h"

namespace unrecurse {

/// The cycles that no unit sees whole, and that therefore stay recursive. It
/// reads the sources again, so it must run before they are replaced.
std::vector<CycleFindings>
findSpanningCycles(llvm::ArrayRef<UnitFindings> Units, const Request &Command);

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_SPANNINGCYCLES_H
