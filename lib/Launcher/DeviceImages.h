// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the device code in what a compiler wrote.

#ifndef UNRECURSE_LIB_LAUNCHER_DEVICEIMAGES_H
#define UNRECURSE_LIB_LAUNCHER_DEVICEIMAGES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace unrecurse {

struct DeviceImage {
  /// Other is for LTO's and OptiX's IR, and for what cannot be read.
  enum class Kind { Ptx, Cubin, Other };
  Kind Is = Kind::Other;
  /// The fatbin that it is in, and its architecture.
  std::pair<unsigned, unsigned> Origin;
  std::string Bytes;
  /// It is one file's code under `-rdc`, as it goes into the device link.
  bool IsRelocatable = false;
};

/// The file holds PTX, a cubin, a fatbin, or a host's object, archive or
/// program. It need not exist.
std::vector<DeviceImage> readDeviceImages(llvm::StringRef Path);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LAUNCHER_DEVICEIMAGES_H
