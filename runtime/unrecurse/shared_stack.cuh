// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack whose newest frames are in shared memory, where lanes at different
// depths still use different banks. The oldest spill to a local stack.

#ifndef UNRECURSE_SHARED_STACK_CUH
#define UNRECURSE_SHARED_STACK_CUH

#include "local_stack.cuh"

namespace unrecurse {
namespace detail {

// Each warp has whole rows of the area, and each lane one word of every row.
// So a thread's next word is a constant distance away at any block size.
constexpr unsigned kLanes = 32;
constexpr unsigned kRowBytes = kLanes * sizeof(Word);

#ifdef __CUDA_ARCH__
template <unsigned kId, unsigned kBytes> __device__ inline char *sharedArea() {
  __shared__ Word words[kBytes / sizeof(Word)];
  return reinterpret_cast<char *>(words);
}
__device__ inline unsigned threadInBlock() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline unsigned warpsInBlock() {
  return (blockDim.x * blockDim.y * blockDim.z + kLanes - 1) / kLanes;
}
#else
// A CPU thread acts as the first of a block of 128.
template <unsigned kId, unsigned kBytes> inline char *hostArea() {
  static thread_local Word words[kBytes / sizeof(Word)];
  return reinterpret_cast<char *>(words);
}
UNRECURSE_ANY_SPACE
template <unsigned kId, unsigned kBytes> UNRECURSE_INLINE char *sharedArea() {
  return hostArea<kId, kBytes>();
}
UNRECURSE_INLINE unsigned threadInBlock() { return 0; }
UNRECURSE_INLINE unsigned warpsInBlock() { return 4; }
#endif

} // namespace detail

// `kBytes` of shared memory for each block, common to all stacks with this
// `kId`. Stacks that can be in use together take different parts of it.
template <unsigned kId, unsigned kBytes, unsigned kBegin = 0,
          unsigned kEnd = kBytes>
struct Area {
  static UNRECURSE_INLINE Word &at(unsigned offset) {
    return *reinterpret_cast<Word *>(detail::sharedArea<kId, kBytes>() +
                                     offset);
  }

  // Gives the offset of this thread's first word, and how many it has.
  static UNRECURSE_INLINE unsigned column(unsigned &words) {
    unsigned rows = kBytes / detail::kRowBytes / detail::warpsInBlock();
    unsigned first = rows * kBegin / kBytes;
    words = (kEnd == kBytes ? rows : rows * kEnd / kBytes) - first;
    unsigned thread = detail::threadInBlock();
    return (thread / detail::kLanes * rows + first) * detail::kRowBytes +
           thread % detail::kLanes * unsigned(sizeof(Word));
  }
};

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, class Memory, unsigned kLocalBytes,
          unsigned kMaxDepth = 0>
class Shared {
  using Spill = Local<Frame, kLocalBytes, kMaxDepth>;
  static constexpr unsigned kWords = detail::SlotWords<Frame>::kValue;
  static constexpr unsigned kSlotBytes = kWords * detail::kRowBytes;
  Spill spill;

public:
  using Slot = typename Spill::Slot;

  // A ring of slots in [begin, end). `top` moves freely between `floor` and
  // `limit`, so a push or pop costs one comparison. Until the ring wraps, its
  // oldest frame is at `floor` and `limit` is `end`; after, it is at `limit`.
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Shared &storage, const char *function)
        : spilled(storage.spill, function) {
      unsigned words = 0;
      top = floor = begin = Memory::column(words);
      unsigned slots = words / kWords;
      if (kMaxDepth != 0 && slots >= kMaxDepth + 1)
        slots = kMaxDepth;
      limit = end = begin + slots * kSlotBytes;
    }

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      Slot frame = {};
      detail::pack<0>(frame, values...);
      if (UNRECURSE_UNLIKELY(top == limit) && !makeRoom(frame))
        return;
      UNRECURSE_UNROLL
      for (unsigned word = 0; word != detail::WordsIn<Values...>::kValue;
           word++)
        Memory::at(top + word * detail::kRowBytes) = frame.words[word];
      top += kSlotBytes;
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() {
      if (UNRECURSE_UNLIKELY(top == floor)) {
        if (limit == end)
          return spilled.popWords(popped);
        floor = limit;
        top = limit = end;
      }
      top -= kSlotBytes;
      loadTop(popped);
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(popped, values...);
    }

  private:
    UNRECURSE_INLINE void loadTop(Slot &frame) const {
      UNRECURSE_UNROLL
      for (unsigned word = 0; word < kWords; word++)
        frame.words[word] = Memory::at(top + word * detail::kRowBytes);
    }

    // Frees the slot at `top`. In a block so large that the ring has no slots,
    // spills `frame` itself and returns false.
    UNRECURSE_INLINE bool makeRoom(Slot frame) {
      if (limit == end) {
        limit = floor;
        top = floor = begin;
        if (top != limit)
          return true;
      }
      bool hasSlots = begin != end;
      if (hasSlots) {
        loadTop(frame);
        limit += kSlotBytes;
      }
      spilled.pushWords(frame, (end - begin) / kSlotBytes);
      return hasSlots;
    }

    typename Spill::Stack spilled;
    unsigned begin, end, floor, limit, top;
    Slot popped = {};
  };
};

} // namespace unrecurse

#endif // UNRECURSE_SHARED_STACK_CUH
