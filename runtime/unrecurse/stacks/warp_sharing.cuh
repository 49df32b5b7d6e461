// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lets a warp's idle lanes take pending calls from its busy ones. The tool
// uses it only where no lane can tell: the function is pure, and its result is
// an integer reduction.

#ifndef UNRECURSE_WARP_SHARING_CUH
#define UNRECURSE_WARP_SHARING_CUH

#include "../support/lanes.cuh"
#include "../values/frame.cuh"
#include "../values/reduction.cuh"

namespace unrecurse {
namespace detail {

template <unsigned kCount>
UNRECURSE_INLINE void shuffleWords(LaneMask lanes, Words<kCount> &words,
                                   unsigned from) {
  UNRECURSE_UNROLL
  for (unsigned word = 0; word < kCount; word++)
    words.words[word] = Lanes::shuffle(lanes, words.words[word], from);
}

template <class... Values>
UNRECURSE_INLINE void shuffleValues(LaneMask lanes, unsigned from,
                                    Values &...values) {
  Words<WordsIn<Values...>::kValue> words;
  detail::pack<0>(words, values...);
  detail::shuffleWords(lanes, words, from);
  detail::unpack<0>(words, values...);
}

// The one of `lanes` that has this rank.
UNRECURSE_INLINE unsigned laneOfRank(LaneMask lanes, unsigned rank) {
  unsigned lane = 0;
  UNRECURSE_UNROLL
  for (unsigned stride = kLanes / 2; stride != 0; stride /= 2)
    if (rankIn(lanes, lane + stride) <= rank)
      lane += stride;
  return lane;
}

} // namespace detail

// Adds to a Local or Shared storage. `Operation` is a reduction, as Sum.
template <class Own, class Operation, class Result> class WarpSharing {
  Own own;

public:
  using Slot = typename Own::Slot;

  class Stack : public Own::Stack {
    using Lanes = detail::Lanes;
    using LaneMask = detail::LaneMask;

  public:
    UNRECURSE_INLINE Stack(WarpSharing &storage, const char *function)
        : Own::Stack(storage.own, function), lanes(detail::enteringLanes()),
          enoughIdle((detail::countLanes(lanes) + 3) / 4),
          owner(detail::ownLane()) {
      Operation::reset(total);
      // Another lane may read what this one wrote before the call.
      Lanes::meet(lanes);
    }

    // Every lane asks each time round the loop. An idle one may return to a
    // frame that it has taken, or, when all are idle, to its own caller.
    template <class... Invariants>
    UNRECURSE_INLINE bool mayReturn(bool isReturning, Result &result,
                                    Invariants &...invariants) {
      bool isIdle = isReturning && this->isEmpty();
      if (!UNRECURSE_UNLIKELY(--turnsLeft == 0))
        return isReturning && !isIdle;

      turnsLeft = kTurns;
      LaneMask idle = Lanes::ballot(lanes, isIdle);
      if (UNRECURSE_UNLIKELY(detail::countLanes(idle) >= enoughIdle)) {
        if (idle == lanes) {
          Lanes::meet(lanes);
          settle(true, result);
          result = total;
          return true;
        }
        if (kShares)
          isIdle &= !share(idle, !isReturning, result, invariants...);
      }
      return isReturning && !isIdle;
    }

  private:
#ifdef UNRECURSE_RECORD_DEPTH
    static constexpr bool kShares = false; // It would hide depth.
#else
    static constexpr bool kShares = true;
#endif
    // Turns of the loop between votes. A handover costs as much as several.
    static constexpr unsigned kTurns = 8;

    // Gives what the lanes that `areDone` have gathered to its owners.
    UNRECURSE_INLINE void settle(bool isDone, Result &result) {
      unsigned self = detail::ownLane();
      if (isDone && owner == self)
        Operation::foldIn(total, result);
      LaneMask owing = Lanes::ballot(lanes, isDone && owner != self);
      UNRECURSE_NO_UNROLL
      for (; owing != 0; owing &= owing - 1) {
        unsigned to = owner;
        Result part = result;
        detail::shuffleValues(lanes, detail::firstLane(owing), to, part);
        if (to == self)
          Operation::foldIn(total, part);
      }
      if (isDone)
        Operation::reset(result);
    }

    // Pairs idle lanes with busy ones. True for a lane that got a frame.
    template <class... Invariants>
    UNRECURSE_INLINE bool share(LaneMask idle, bool isBusy, Result &result,
                                Invariants &...invariants) {
      using namespace detail;
      LaneMask donors = Lanes::ballot(lanes, isBusy && !this->isEmpty());
      if (donors == 0)
        return false;

      // Turned further each time, so that all donors get relief.
      turn = (turn + 11) % kLanes;
      donors = donors >> turn | donors << (kLanes - turn) % kLanes;
      unsigned self = ownLane(), turned = (self - turn) % kLanes;
      bool gives = (donors >> turned & 1) != 0 &&
                   rankIn(donors, turned) < countLanes(idle);
      unsigned rank = rankIn(idle, self);
      bool takes = (idle >> self & 1) != 0 && rank < countLanes(donors);
      unsigned from = takes ? (laneOfRank(donors, rank) + turn) % kLanes : self;

      Slot frame = {};
      if (gives)
        frame = this->giveFrame();
      unsigned next = Lanes::shuffle(lanes, owner, from);
      settle(takes && next != owner, result);
      owner = next;
      shuffleValues(lanes, from, frame, invariants...);
      if (takes)
        this->takeFrame(frame);
      return takes;
    }

    const LaneMask lanes;
    const unsigned enoughIdle;
    // The lane whose call this one is working on.
    unsigned owner;
    unsigned turnsLeft = 2, turn = 0;
    // Of this lane's own call.
    Result total;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_WARP_SHARING_CUH
