// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the translation units of a run add up to.

#ifndef UNRECURSE_LIB_DRIVER_FINDINGS_H
#define UNRECURSE_LIB_DRIVER_FINDINGS_H

#include "Diagnostics.h"
#include "unrecurse/Driver/Driver.h"
#include "unrecurse/Output/ReportPrinter.h"
#include "unrecurse/Output/SourceSet.h"

namespace clang {
class FileID;
} // namespace clang

namespace unrecurse {

struct CycleResult;
struct UnitResult;

class Findings {
public:
  explicit Findings(const Request &Command) : Command(Command) {}

  /// Prints the unit's diagnostics, and keeps its sources, edits and cycles.
  void add(const ParsedUnit &Unit, UnitResult Result);
  void addError(llvm::Error Failure);

  ExitStatus status() const { return Status; }
  const SourceSet &sources() const { return Sources; }
  llvm::ArrayRef<ReportEntry> report() const { return Report; }
  llvm::MutableArrayRef<KernelReport> kernels() { return Kernels; }

private:
  /// How the first unit that had a cycle dealt with it.
  struct Precedent {
    std::string MainFile;
    bool IsCuda;
    std::vector<std::pair<std::string, TextEdit>> Edits;
  };

  void raise(ExitStatus New) { Status = std::max(Status, New); }
  SourceFile &addSource(const ParsedUnit &Unit, clang::FileID File);
  void addCycle(const ParsedUnit &Unit, const CycleResult &Cycle,
                Diagnostics &Diags);
  void printCycle(const CycleResult &Cycle, Diagnostics &Diags);

  const Request &Command;
  ExitStatus Status = ExitDone;
  SourceSet Sources;
  std::vector<ReportEntry> Report;
  std::vector<KernelReport> Kernels;
  /// By the cycle's file, offset and functions.
  std::map<std::string, Precedent> Precedents;
  llvm::StringSet<> Printed;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_FINDINGS_H
