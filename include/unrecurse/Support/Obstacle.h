// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// A refusal, as any stage may give one.

#ifndef UNRECURSE_SUPPORT_OBSTACLE_H
#define UNRECURSE_SUPPORT_OBSTACLE_H

#include <string>

namespace unrecurse {

/// Why a function must be left as it is.
struct Obstacle {
  /// An encoded clang::SourceLocation.
  unsigned Loc = 0;
  std::string Why;
  std::string Remedy;
};

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_OBSTACLE_H
