// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Picks the figures of each kernel out of ptxas's prose.

#include "PtxasLog.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace unrecurse {

/// The number that comes right before \p Words; zero if they are not there.
static unsigned numberBefore(StringRef Words, StringRef Line) {
  unsigned Number = 0;
  if (size_t End = Line.find(Words); End != StringRef::npos)
    to_integer(Line.take_front(End).rtrim().rsplit(' ').second, Number, 10);
  return Number;
}

PtxasLog::PtxasLog(StringRef Text) {
  CompiledKernel *Kernel = nullptr;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Entry = Line.split("Compiling entry function '").second;
    if (!Entry.empty())
      Kernel = &Kernels[demangle(Entry.split('\'').first)];
    if (!Kernel)
      continue;
    Kernel->Registers += numberBefore(" registers", Line);
    Kernel->SharedBytes += numberBefore(" bytes smem", Line);
    Kernel->LocalBytes += numberBefore(" bytes stack frame", Line);
    Kernel->SpillStores += numberBefore(" bytes spill stores", Line);
    Kernel->SpillLoads += numberBefore(" bytes spill loads", Line);
  }
}

std::optional<CompiledKernel> PtxasLog::find(StringRef Symbol) const {
  auto Found = Kernels.find(demangle(Symbol));
  if (Found == Kernels.end())
    return std::nullopt;
  return Found->second;
}

} // namespace unrecurse
