// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Examines several units at once, and joins what they found.

#ifndef UNRECURSE_LIB_DRIVER_PROJECT_H
#define UNRECURSE_LIB_DRIVER_PROJECT_H

#include "unrecurse/Driver/Unit.h"

namespace unrecurse {

struct ProjectFindings {
  ExitStatus Status = ExitDone;
  /// With the edits of every cycle.
  SourceSet Sources;
  std::vector<ReportEntry> Cycles;
  std::vector<KernelReport> Kernels;
};

/// Prints each diagnostic once, in an order that does not depend on timing.
ProjectFindings examineProject(std::vector<Unit> Units, const Request &Command);

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_PROJECT_H
