// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the user asks for, on the command line or in a comment directive.

#ifndef UNRECURSE_SUPPORT_OPTIONS_H
#define UNRECURSE_SUPPORT_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/GlobPattern.h"
#include <optional>
#include <vector>

namespace unrecurse {

enum class StackKind { Auto, Local, Shared };

llvm::StringRef toString(StackKind Kind);
std::optional<StackKind> parseStackKind(llvm::StringRef Name);

/// Settings for one cycle. A directive overrides the command line's.
struct CycleOptions {
  StackKind Stack = StackKind::Auto;
  std::optional<unsigned> MaxDepth;
  std::optional<unsigned> BlockSize;
  bool Skip = false;
};

struct Options {
  CycleOptions Defaults;
  /// Files to leave alone.
  std::vector<llvm::GlobPattern> Exclude;
  /// Rewrite host code as well as device code.
  bool Host = false;
  /// Print each loop's IR to standard error, for the tests of the passes.
  bool PrintIR = false;

  /// Whether a pattern matches \p Path, or a tail of it that starts a name.
  bool excludes(llvm::StringRef Path) const;
};

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_OPTIONS_H
