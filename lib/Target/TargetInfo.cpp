// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What holds for every target.

#include "unrecurse/Target/TargetInfo.h"
#include "llvm/ADT/StringSwitch.h"

namespace unrecurse {

Effect TargetInfo::effectsOf(llvm::StringRef Name) const {
  constexpr Effect Loads = Effect::Reads | Effect::FollowsPointers;
  return llvm::StringSwitch<Effect>(Name)
      .Cases({"printf", "vprintf"}, Loads | Effect::WritesAtomically)
      .Cases({"__builtin_memcpy", "__builtin_memset"}, Loads | Effect::Writes)
      .Default(Effect::None);
}

} // namespace unrecurse
