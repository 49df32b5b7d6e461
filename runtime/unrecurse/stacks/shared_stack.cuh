// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack whose newest frames are in shared memory, where lanes at different
// depths still use different banks. The oldest spill to a local stack.

#ifndef UNRECURSE_SHARED_STACK_CUH
#define UNRECURSE_SHARED_STACK_CUH

#include "../memory/shared_area.cuh"
#include "local_stack.cuh"

namespace unrecurse {

// Storage for frames no larger than `Frame`. A `kMaxDepth` of 0 is no limit.
template <class Frame, class Memory, unsigned kLocalBytes,
          unsigned kMaxDepth = 0, Size kArena = kArenaBytes,
          unsigned kGrownBytes = kLocalBytes>
class Shared {
  using Spill = Local<Frame, kLocalBytes, kMaxDepth, kArena, kGrownBytes>;
  using Cell = typename Memory::Cell;
  static constexpr unsigned kWords = detail::SlotWords<Frame>::kValue;
  static constexpr unsigned kCellWords = sizeof(Cell) / sizeof(Word);
  static constexpr unsigned kCells = (kWords + kCellWords - 1) / kCellWords;
  static constexpr unsigned kSlotBytes = kCells * Memory::kRowBytes;
  static constexpr bool kAlwaysFits = Memory::alwaysHas(kCells);
  Spill spill;

public:
  using Slot = typename Spill::Slot;

  // A ring of slots in [begin, end). `top` moves freely between `floor` and
  // `limit`, so a push or pop costs one comparison. Until the ring wraps, its
  // oldest frame is at `floor` and `limit` is `end`; after, it is at `limit`.
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Shared &storage, const char *function,
                           detail::Room *room = nullptr)
        : spilled(storage.spill, function, room) {
      unsigned warps = Memory::warps(), slots = Memory::cells(warps) / kCells;
      if (kMaxDepth != 0 && slots >= kMaxDepth + 1)
        slots = kMaxDepth;
      top = floor = begin = Memory::column(warps);
      limit = end = begin + slots * kSlotBytes;
    }

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      Slot frame = {};
      detail::pack<0>(frame, values...);
      if (UNRECURSE_UNLIKELY(top == limit)) {
        if (!hasSlots())
          return spilled.pushFrame(frame);
        makeRoom();
      }
      store<detail::WordsIn<Values...>::kValue>(top, frame);
      top += kSlotBytes;
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() {
      if (UNRECURSE_UNLIKELY(top == floor)) {
        if (isEmpty())
          return false;
        if (!hasSlots()) {
          popped = unspill();
          return true;
        }
        refill();
      }
      top -= kSlotBytes;
      popped = load(top);
      return true;
    }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(popped, values...);
    }

    UNRECURSE_INLINE unsigned frames() const {
      return (top - floor + end - limit) / kSlotBytes + spilled.frames();
    }
    UNRECURSE_INLINE bool isEmpty() const {
      return top == floor && limit == end && spilled.isEmpty();
    }

    // Takes off a frame for another thread: the oldest that is at hand.
    UNRECURSE_INLINE Slot giveFrame() {
      if (!spilled.isEmpty())
        return spilled.giveFrame();
      unsigned oldest = limit == end ? floor : limit;
      if (limit == end)
        floor += kSlotBytes;
      else
        limit += kSlotBytes;
      return load(oldest);
    }

    // Puts another thread's frame on an empty stack.
    UNRECURSE_INLINE void takeFrame(const Slot &frame) {
      spilled.rewind();
      if (hasSlots())
        restartWith(frame);
      else
        spilled.pushFrame(frame);
    }

  private:
    // A block can be so large that the ring has none.
    UNRECURSE_INLINE bool hasSlots() const {
      return kAlwaysFits || begin != end;
    }

    template <unsigned kUsed>
    static UNRECURSE_INLINE void store(unsigned address, const Slot &frame) {
      UNRECURSE_UNROLL
      for (unsigned first = 0; first + 1 <= kUsed; first += kCellWords) {
        Cell cell = {};
        UNRECURSE_UNROLL
        for (unsigned word = 0; word < kCellWords; word++)
          if (first + word < kWords)
            cell.words[word] = frame.words[first + word];
        Memory::store(address + first / kCellWords * Memory::kRowBytes, cell);
      }
    }

    static UNRECURSE_INLINE Slot load(unsigned address) {
      Slot frame;
      UNRECURSE_UNROLL
      for (unsigned first = 0; first < kWords; first += kCellWords) {
        Cell cell;
        Memory::load(address + first / kCellWords * Memory::kRowBytes, cell);
        UNRECURSE_UNROLL
        for (unsigned word = 0; word < kCellWords; word++)
          if (first + word < kWords)
            frame.words[first + word] = cell.words[word];
      }
      return frame;
    }

    UNRECURSE_INLINE Slot unspill() {
      Slot frame = {};
      spilled.popFrame();
      spilled.readFrame(frame);
      return frame;
    }

    // Frees the slot at `top`.
    UNRECURSE_INLINE void makeRoom() {
      if (limit == end) {
        limit = floor;
        top = floor = begin;
      }
      if (top == limit) {
        spilled.pushOver((end - begin) / kSlotBytes, load(top));
        limit += kSlotBytes;
      }
    }

    // Puts a frame below `top`.
    UNRECURSE_INLINE void refill() {
      if (limit == end)
        return restartWith(unspill());
      floor = limit;
      top = limit = end;
    }

    UNRECURSE_INLINE void restartWith(const Slot &frame) {
      store<kWords>(floor = begin, frame);
      top = begin + kSlotBytes;
    }

    typename Spill::Stack spilled;
    unsigned begin, end, floor, limit, top;
    Slot popped = {};
  };
};

} // namespace unrecurse

#endif // UNRECURSE_SHARED_STACK_CUH
