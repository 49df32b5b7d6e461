// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Prints `--report`, for people or as JSON.

#ifndef UNRECURSE_OUTPUT_REPORTPRINTER_H
#define UNRECURSE_OUTPUT_REPORTPRINTER_H

#include "unrecurse/Support/KernelReport.h"
#include "unrecurse/Support/Report.h"
#include "unrecurse/Target/Gpu.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace unrecurse {

struct ReportContents {
  llvm::ArrayRef<ReportEntry> Cycles;
  llvm::ArrayRef<KernelReport> Kernels;
  std::optional<Gpu> Device;
  /// A file could not be examined, so there may be other cycles.
  bool IsPartial = false;
};

enum class ReportFormat { Text, Json };

void printReport(llvm::raw_ostream &OS, const ReportContents &Report,
                 ReportFormat Format);

} // namespace unrecurse

#endif // UNRECURSE_OUTPUT_REPORTPRINTER_H
