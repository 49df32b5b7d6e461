// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compares the cycles in linked device code with those in its parts.

#include "DeviceLink.h"
#include "DeviceCalls.h"
#include "unrecurse/Driver/Diagnostics.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {

bool mayLinkDeviceCode(const CompileCommand &Compile) {
  return Compile.Flags.Dialect == CompilerKind::Nvcc &&
         Compile.Does == CompileCommand::Action::Compile &&
         Compile.Outputs.size() == 1 &&
         (Compile.HasLinkerInputs || Compile.Sources.size() > 1);
}

static DeviceCalls callsIn(StringRef Path, bool AreRelocatable) {
  std::vector<DeviceImage> Images = readDeviceImages(Path);
  erase_if(Images, [&](const DeviceImage &Image) {
    // The link makes machine code, so PTX beside it had no part in that.
    return Image.IsRelocatable != AreRelocatable ||
           (!AreRelocatable && Image.Is != DeviceImage::Kind::Cubin);
  });
  return readDeviceCalls(Images);
}

/// Code that is in none of \p Parts, as from `-l`, may hold the whole cycle.
static bool spans(ArrayRef<DeviceFunction> Cycle, ArrayRef<DeviceCalls> Parts) {
  bool IsInParts = false;
  for (const DeviceCalls &Part : Parts) {
    if (any_of(Part.Cycles, [&](ArrayRef<DeviceFunction> Own) {
          return std::ranges::includes(Own, Cycle);
        }))
      return false;
    IsInParts |= any_of(Cycle, [&](const DeviceFunction &Function) {
      return Part.Callers.contains(Function.Symbol);
    });
  }
  return IsInParts;
}

std::string warnOfSpanningCycles(const CompileCommand &Compile) {
  StringRef Output = Compile.Outputs.front();
  DeviceCalls Linked = callsIn(Output, /*AreRelocatable=*/false);
  std::erase_if(Linked.Cycles,
                [](const auto &Cycle) { return Cycle.size() == 1; });
  if (Linked.Cycles.empty())
    return "";
  // A program keeps its parts, but the object from -dlink does not.
  std::vector<DeviceCalls> Parts = {callsIn(Output, /*AreRelocatable=*/true)};
  for (StringRef Input : Compile.LinkerInputs)
    Parts.push_back(callsIn(Input, /*AreRelocatable=*/true));

  std::string Text;
  raw_string_ostream OS(Text);
  for (ArrayRef<DeviceFunction> Cycle : Linked.Cycles)
    if (spans(Cycle, Parts))
      WithColor::warning(OS, "unrecurse")
          << quotedNames(to_vector(
                 map_range(Cycle, std::mem_fn(&DeviceFunction::Name))))
          << " are left recursive in '" << Output
          << "': the cycle goes through several files\n";
  if (!Text.empty())
    WithColor::note(OS, "unrecurse")
        << "define them in one file, or inline in headers that one file "
           "includes; "
           "'unrecurse --check FILE...' shows the calls\n";
  return Text;
}

} // namespace unrecurse
