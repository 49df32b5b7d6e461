// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack in device memory, which takes no local or shared memory. The lanes
// that enter together interleave their first frames in one run of the arena.

#ifndef UNRECURSE_GLOBAL_STACK_CUH
#define UNRECURSE_GLOBAL_STACK_CUH

#include "../memory/overflow.cuh"
#include "../memory/room.cuh"
#include "../values/frame.cuh"

namespace unrecurse {
namespace detail {

// What lanes that enter together have in common. Its first row counts those
// that have not yet left.
struct LaneRun {
  // Including the first. A whole warp's rows make a page.
  static constexpr unsigned kRows = Arena::kPageBytes / kLanes / sizeof(Word);

  template <Size kBytes> static UNRECURSE_INLINE Word *rows(unsigned run) {
    return reinterpret_cast<Word *>(arena<kBytes>().at(run));
  }

  static UNRECURSE_INLINE unsigned granules(unsigned lanes) {
    return Arena::granulesFor(Size(lanes) * kRows * sizeof(Word));
  }
};

template <Size kBytes> UNRECURSE_COLD unsigned takeLaneRun(unsigned lanes) {
  unsigned run = arena<kBytes>().template take<false>(LaneRun::granules(lanes),
                                                      Arena::kNone);
  if (run != Arena::kNone)
    *LaneRun::rows<kBytes>(run) = lanes;
  return run;
}

template <Size kBytes>
UNRECURSE_COLD void leaveLaneRun(unsigned run, unsigned lanes) {
  fence();
  if (fetchAdd(*LaneRun::rows<kBytes>(run), ~0U) == 1)
    arena<kBytes>().giveBack(run, LaneRun::granules(lanes));
}

} // namespace detail

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, unsigned kMaxDepth = 0> class Global {
  static constexpr Size kBytes = kLargeArenaBytes;
  static constexpr unsigned kWords = detail::SlotWords<Frame>::kValue;
  using Run = detail::LaneRun;

public:
  using Slot = Words<kWords>;

  // Past the run, a lane has chunks of its own, so that one deep lane does not
  // take memory for all.
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Global &, const char *function,
                           detail::Room * = nullptr)
        : overflow(function) {
      using namespace detail;
      LaneMask together = enteringLanes();
      lanes = countLanes(together);
      unsigned rank = rankIn(together, ownLane());
      if (rank == 0)
        run = takeLaneRun<kBytes>(lanes);
      Lanes::meet(together);
      run = Lanes::shuffle(together, run, firstLane(together));
      if (run == Arena::kNone)
        return;
      column = Run::rows<kBytes>(run) + lanes + rank;
      capacity = (Run::kRows - 1) / kWords;
    }
    UNRECURSE_INLINE ~Stack() {
      if (run != detail::Arena::kNone)
        detail::leaveLaneRun<kBytes>(run, lanes);
    }

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      detail::checkDepth<kMaxDepth>(depth, overflow.function);
      Slot frame = {};
      detail::pack<0>(frame, values...);
      locateTop(/*isPushing=*/true);
      UNRECURSE_UNROLL
      for (unsigned word = 0; word != detail::WordsIn<Values...>::kValue;
           word++)
        at(word) = frame.words[word];
      depth++;
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() {
      if (depth == 0)
        return false;
      depth--;
      locateTop(/*isPushing=*/false);
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      Slot frame = {};
      UNRECURSE_UNROLL
      for (unsigned word = 0; word != detail::WordsIn<Values...>::kValue;
           word++)
        frame.words[word] = at(word);
      detail::unpack<0>(frame, values...);
    }

    UNRECURSE_INLINE unsigned frames() const { return depth; }

  private:
    UNRECURSE_INLINE void locateTop(bool isPushing) {
      bool isInRun = depth < capacity;
      stride = isInRun ? lanes : 1;
      top = isInRun     ? column + Size(depth * kWords * lanes)
            : isPushing ? overflow.advanceTo(depth - capacity, depth)->words
                        : overflow.returnTo(depth - capacity)->words;
    }
    UNRECURSE_INLINE Word &at(unsigned word) const {
      return top[Size(word * stride)];
    }

    detail::Overflow<Slot, kBytes> overflow;
    Word *column = nullptr, *top = nullptr;
    unsigned run = detail::Arena::kNone, lanes, stride = 0, capacity = 0,
             depth = 0;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_GLOBAL_STACK_CUH
