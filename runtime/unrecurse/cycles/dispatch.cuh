// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the function that a step or a virtual call belongs to.

#ifndef UNRECURSE_DISPATCH_CUH
#define UNRECURSE_DISPATCH_CUH

#include "machine.cuh"

namespace unrecurse {

// A bit for each function of a machine that has at most 64.
using PartSet = unsigned long long;

namespace detail {

// A file may include some of a cycle's headers and not others.
template <class Own, class = decltype(isLinked(Own()))>
UNRECURSE_DECLARED Flag<true> findLink(Own *);
UNRECURSE_DECLARED Flag<false> findLink(const void *);

template <class Owner, unsigned kIndex, bool = LayoutOf<Owner>::kMayLackParts>
struct Presence : Flag<true> {};
template <class Owner, unsigned kIndex>
struct Presence<Owner, kIndex, true>
    : decltype(detail::findLink(
          static_cast<Socket<Owner, kIndex> *>(nullptr))){};

template <unsigned kIndex, class Owner>
UNRECURSE_INLINE void tryPart(Owner &machine, Flag<true>) {
  if (machine.nextStep >> kPartShift == kIndex)
    runPart(Socket<Owner, kIndex>(), machine);
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE void tryPart(Owner &, Flag<false>) {}

// Parts are tried in order, so that a lane may pass through several in one
// turn, unless the machine is crowded.
template <PartSet kLeftOut, unsigned kFirst, unsigned kCount> struct Parts {
  template <class Owner> static UNRECURSE_INLINE void tryAll(Owner &machine) {
    constexpr bool kInOrder = !Machine<Owner>::kIsCrowded;
    constexpr unsigned kMiddle = kFirst + kCount / 2;
    bool isInFirstHalf = machine.nextStep < firstStepOf(kMiddle);
    if (kInOrder || isInFirstHalf)
      Parts<kLeftOut, kFirst, kCount / 2>::tryAll(machine);
    if (kInOrder || !isInFirstHalf)
      Parts<kLeftOut, kMiddle, kCount - kCount / 2>::tryAll(machine);
  }
};
template <PartSet kLeftOut, unsigned kIndex> struct Parts<kLeftOut, kIndex, 1> {
  static constexpr bool kIsLeftOut = (kLeftOut >> kIndex % 64 & 1) != 0;
  template <class Owner> static UNRECURSE_INLINE void tryAll(Owner &machine) {
    detail::tryPart<kIndex>(
        machine,
        unrecurse::Choose<kIsLeftOut, Flag<false>, Presence<Owner, kIndex>>());
  }
};

template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool aimAt(Owner &machine, const void *target, Flag<true>) {
  if (target != targetOfPart(Socket<Owner, kIndex>()))
    return false;
  machine.nextStep = firstStepOf(kIndex);
  return true;
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool aimAt(Owner &, const void *, Flag<false>) {
  return false;
}

UNRECURSE_INLINE bool holds(Flag<true>) { return true; }
UNRECURSE_INLINE bool holds(Flag<false>) { return false; }

// Compares only the low words, which halves what an ordinary call pays.
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool mayBeTargetOf(const void *target, Flag<true>) {
  return Word(Size(target)) ==
         Word(Size(targetOfPart(Socket<Owner, kIndex>())));
}
template <unsigned kIndex, class Owner>
UNRECURSE_INLINE bool mayBeTargetOf(const void *, Flag<false>) {
  return false;
}

} // namespace detail

// Whether this file has the function. If not, the caller makes an ordinary
// call.
template <unsigned kIndex, class Owner> UNRECURSE_INLINE bool hasPart(Owner &) {
  return detail::holds(detail::Presence<Owner, kIndex>());
}

// What a call through a pointer is compared by. If two addresses of a function
// differ, the call is only made in the ordinary way.
template <class Function>
UNRECURSE_INLINE const void *codeAt(Function *function) {
  return reinterpret_cast<const void *>(function);
}

// A pointer to a member that is virtual, or adjusts `this`, equals no code.
template <class Class, class Function>
UNRECURSE_INLINE const void *codeAt(Function Class::*member) {
  const void *parts[2] = {};
  UNRECURSE_MEMCPY(parts, &member, sizeof parts);
  return parts[1] ? nullptr : parts[0];
}

// Whether an indirect call to `target` lands in one of these functions. If so,
// it is where callTarget() goes.
template <unsigned... kIndices, class Owner>
UNRECURSE_INLINE bool findsPart(Owner &machine, const void *target) {
  bool isFound = false;
  const bool tried[] = {
      (isFound = isFound ||
                 detail::aimAt<kIndices>(
                     machine, target, detail::Presence<Owner, kIndices>()))...};
  (void)tried;
  return detail::kKnowsVtables && isFound;
}

} // namespace unrecurse

#endif // UNRECURSE_DISPATCH_CUH
