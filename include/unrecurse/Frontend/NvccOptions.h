// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The options of nvcc and NVRTC, 12 and 13.

#ifndef UNRECURSE_FRONTEND_NVCCOPTIONS_H
#define UNRECURSE_FRONTEND_NVCCOPTIONS_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace unrecurse {

struct NvccOption {
  /// The long name without dashes, however the option was spelt.
  llvm::StringRef Name;
  bool TakesValue = false;
  /// Absent if the value is the next argument.
  std::optional<llvm::StringRef> Value;
};

std::optional<NvccOption> matchNvccOption(llvm::StringRef Arg);
/// NVRTC takes most of nvcc's, and some of its own.
std::optional<NvccOption> matchNvrtcOption(llvm::StringRef Arg);

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_NVCCOPTIONS_H
