// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gathers figures for the verdicts, and words the warning.

#include "Forecast.h"
#include "DeviceKernels.h"
#include "unrecurse/Resources/Verdict.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {

KernelFigures Forecast::readOutputs() const {
  // Under -rdc a kernel's figures leave out its callees, and under -G they say
  // nothing of speed.
  if (Compile.Does != CompileCommand::Action::Compile ||
      Compile.Flags.RelocatableDeviceCode ||
      any_of(Compile.Flags.ClangArgs,
             [](StringRef Arg) { return Arg.contains("__CUDACC_DEBUG__"); }))
    return {};
  return readDeviceKernels(Compile.Outputs);
}

void Forecast::judgeKernels(MutableArrayRef<KernelReport> Kernels,
                            ArrayRef<Unit> Units) const {
  if (Kernels.empty())
    return;
  KernelFigures After = readOutputs();
  for (const auto &[File, Flags, Tools] : Units) {
    std::optional<KernelFigures> Measured;
    for (KernelReport &Kernel : Kernels) {
      std::optional<CompiledKernel> Loops = After.find(Kernel);
      if (!Loops || Kernel.File != sys::path::remove_leading_dotslash(File))
        continue;
      // What the plan does not account for.
      Loops->SpillStores =
          Loops->LocalBytes -
          std::min<uint64_t>(Loops->LocalBytes, Kernel.LocalBytes);
      bool NeedsSpills = spillsHeavily(*Loops);
      if (NeedsSpills && !Measured)
        Measured = Flags.Dialect == CompilerKind::Nvcc
                       ? measureOriginal(File, After.Architecture, Flags, Tools)
                       : KernelFigures();
      Kernel.Likely =
          judge(Kernel, (NeedsSpills ? *Measured : Before).find(Kernel), Loops);
    }
  }
}

std::string warnOfLosses(ArrayRef<KernelReport> Kernels) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const KernelReport &Kernel : Kernels)
    if (Kernel.Likely.Is == Verdict::Outlook::Loss &&
        all_of(Kernel.Loops,
               [](const auto &Loop) { return Loop->Chosen.Settings.empty(); }))
      WithColor::warning(OS, "unrecurse")
          << "kernel '" << Kernel.Name << "' in '" << Kernel.File
          << "' is likely to be slower after the rewrite: "
          << Kernel.Likely.Reason << '\n';
  if (!Text.empty())
    WithColor::note(OS, "unrecurse")
        << "'unrecurse --tune' measures that, and skips the cycles that lose\n";
  return Text;
}

} // namespace unrecurse
