// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The call cycles in compiled device code.

#ifndef UNRECURSE_LIB_LAUNCHER_DEVICECALLS_H
#define UNRECURSE_LIB_LAUNCHER_DEVICECALLS_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>
#include <vector>

namespace unrecurse {

struct DeviceFunction {
  /// Demangled, and the same without its scopes, arguments and parameters.
  std::string Name, BaseName;

  auto operator<=>(const DeviceFunction &) const = default;
};

struct DeviceCalls {
  /// Of direct calls, in any architecture.
  std::set<std::vector<DeviceFunction>> Cycles;
  /// False if there is an indirect call, or code whose calls cannot be read.
  bool AreAllKnown = false;
};

/// \p Path is a compiler's output of any kind, and need not exist.
DeviceCalls readDeviceCalls(llvm::StringRef Path);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_DEVICECALLS_H
