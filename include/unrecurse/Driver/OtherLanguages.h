// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Recognises the sources that are neither CUDA nor plain C++, which the parser
/// might take for either and find nothing in. Some it can read as what they
/// are.

#ifndef UNRECURSE_DRIVER_OTHERLANGUAGES_H
#define UNRECURSE_DRIVER_OTHERLANGUAGES_H

#include "unrecurse/Frontend/CompilerFlags.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace unrecurse {

struct OtherLanguage {
  llvm::StringRef Name;
  /// If not, it matters only to `--host`, or to a user who names the file.
  bool HasDeviceCode = true;

  /// Says that \p File is not read.
  llvm::Error refuse(llvm::StringRef File) const;
};

/// HIP or SYCL, if there are signs of it in a file that no command compiles.
std::optional<Language> guessDialect(llvm::StringRef File,
                                     llvm::ArrayRef<std::string> Args);

/// \p Args compile \p File, and may start with the compiler. Without
/// \p HasAllFlags, pragmas count even if no flag turns them on.
/// \p Is is what the compiler takes it for, whatever its name.
std::optional<OtherLanguage> findOtherLanguage(llvm::StringRef File,
                                               llvm::ArrayRef<std::string> Args,
                                               bool HasAllFlags,
                                               Language Is = Language::Cxx);

} // namespace unrecurse

#endif // UNRECURSE_DRIVER_OTHERLANGUAGES_H
