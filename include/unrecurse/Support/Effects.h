// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// What the analyses tell the IR: what code does besides using its function's
/// own variables, and how those may be saved.

#ifndef UNRECURSE_SUPPORT_EFFECTS_H
#define UNRECURSE_SUPPORT_EFFECTS_H

#include "llvm/ADT/BitmaskEnum.h"

namespace unrecurse {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Effect {
  None = 0,
  Reads = 1 << 0,
  /// What it reads may be in the thread's own local memory.
  FollowsPointers = 1 << 1,
  Writes = 1 << 2,
  WritesAtomically = 1 << 3,
  /// A barrier, or a warp intrinsic.
  Synchronizes = 1 << 4,
  /// Does what a lock is made of, so it may wait for another thread.
  Spins = 1 << 5,
  KnowsThread = 1 << 6,
  /// Divides, loops, may overflow or may find no value, so it is safe only
  /// where it stands.
  MayFail = 1 << 7,
  /// Floating-point arithmetic, which nvcc may fuse differently elsewhere.
  Rounds = 1 << 8,
  /// Code that was not seen, or that may end the program.
  Unknown = 1 << 9,

  /// Those whose order or number a program can notice.
  Observable = Writes | WritesAtomically | Synchronizes | Spins | Unknown,
  LLVM_MARK_AS_BITMASK_ENUM(Unknown)
};

struct Effects {
  Effect Kinds = Effect::None;
  /// Roughly in instructions. Only guides choices of speed.
  unsigned Cost = 0;

  bool has(Effect Any) const { return (Kinds & Any) != Effect::None; }

  Effects &operator+=(const Effects &Other) {
    constexpr unsigned Huge = 1 << 20;
    Kinds |= Other.Kinds;
    Cost = Cost + Other.Cost < Huge ? Cost + Other.Cost : Huge;
    return *this;
  }
};

/// Which instantiations may save a variable of dependent type as words.
enum class Savable { IfTrivial, IfScalar, Never };

} // namespace unrecurse

#endif // UNRECURSE_SUPPORT_EFFECTS_H
