// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Judges a command's kernels by what the compiler has made anyway.

#ifndef UNRECURSE_LIB_LAUNCHER_FORECAST_H
#define UNRECURSE_LIB_LAUNCHER_FORECAST_H

#include "unrecurse/Frontend/CompileCommand.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Session/Session.h"

namespace unrecurse {

class Forecast {
public:
  explicit Forecast(const CompileCommand &Compile) : Compile(Compile) {}

  /// For when the outputs are those of the originals.
  void readOriginals() { Before = readOutputs(); }

  /// For when the outputs are those of the copies of \p Units. Only heavy
  /// spills have it compile an original, to see whether that has them too.
  void judgeKernels(llvm::MutableArrayRef<KernelReport> Kernels,
                    llvm::ArrayRef<Unit> Units) const;

private:
  KernelFigures readOutputs() const;

  const CompileCommand &Compile;
  KernelFigures Before;
};

/// For each kernel that is likely to lose, unless the choices file has an entry
/// for one of its loops.
std::string warnOfLosses(llvm::ArrayRef<KernelReport> Kernels);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_FORECAST_H
