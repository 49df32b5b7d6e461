// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The call cycles in compiled device code.

#ifndef UNRECURSE_LIB_LAUNCHER_DEVICECALLS_H
#define UNRECURSE_LIB_LAUNCHER_DEVICECALLS_H

#include "DeviceImages.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <set>
#include <string>
#include <vector>

namespace unrecurse {

struct DeviceFunction {
  /// Demangled, and the same without its scopes, arguments and parameters.
  std::string Name, BaseName;
  std::string Symbol;

  auto operator<=>(const DeviceFunction &) const = default;
};

struct DeviceCalls {
  /// Of direct calls, in any architecture.
  std::set<std::vector<DeviceFunction>> Cycles;
  /// The symbols of the functions that make direct calls.
  llvm::StringSet<> Callers;
  /// False if there is an indirect call, or code whose calls cannot be read.
  bool AreAllKnown = false;
};

/// \p Images are those of one file.
DeviceCalls readDeviceCalls(llvm::ArrayRef<DeviceImage> Images);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_DEVICECALLS_H
