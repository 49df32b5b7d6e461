// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stacks of host code, which grow until the heap is full.

#ifndef UNRECURSE_HEAP_STACK_CUH
#define UNRECURSE_HEAP_STACK_CUH

#include "../memory/heap.cuh"
#include "pinned_stack.cuh"
#include "shared_stack.cuh"

namespace unrecurse {
namespace detail {

template <class Storage> struct WithHeap : Identity<Storage> {};

#ifndef UNRECURSE_ON_DEVICE
// Stands in for Local and Shared.
template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth>
class HeapFrames {
public:
  using Slot = Words<SlotWords<Frame>::kValue>;

private:
  HeapItems<Slot, kLocalBytes> slots;

public:
  class Stack {
  public:
    UNRECURSE_INLINE Stack(HeapFrames &storage, const char *function,
                           Room * = nullptr)
        : top(storage.slots, function) {}

    template <class... Values>
    UNRECURSE_INLINE void pushFrame(const Values &...values) {
      checkDepth<kMaxDepth>(unsigned(top.itemsBelow()), top.function);
      detail::pack<0>(*top, values...);
      top.stepUp();
    }

    // Takes off the newest frame, if there is one, for readFrame().
    UNRECURSE_INLINE bool popFrame() { return top.stepDown(); }

    template <class... Values>
    UNRECURSE_INLINE void readFrame(Values &...values) const {
      detail::unpack<0>(*top, values...);
    }

    UNRECURSE_INLINE unsigned frames() const {
      return unsigned(top.itemsBelow());
    }

  private:
    typename HeapItems<Slot, kLocalBytes>::Cursor top;
  };
};

// Stands in for Pinned.
template <class Record, unsigned kLocalBytes> class HeapRecords {
  // An instantiation of a template may pin nothing. Slots are aligned to words.
  static constexpr bool kHasSlots = alignof(Record) > 1;
  using Items = HeapItems<Var<Record>, kHasSlots ? kLocalBytes : 0>;
  Items records;

public:
  class Stack {
  public:
    UNRECURSE_INLINE Stack(HeapRecords &storage, const char *function,
                           Room * = nullptr)
        : top(storage.records, function),
          running(::new ((*top).place()) Record) {}

    // After an exception, this unwinds the suspended calls, newest first.
    UNRECURSE_INLINE ~Stack() {
      do
        (**top).~Record();
      while (HasDestructor<Record>::kValue && top.stepDown());
    }

    UNRECURSE_INLINE Record *const &operator->() const { return running; }

    UNRECURSE_INLINE void pushRecord() {
      if (kHasSlots)
        top.stepUp();
      running = ::new ((*top).place()) Record;
    }

    UNRECURSE_INLINE void popRecord() {
      running->~Record();
      top.stepDown();
      running = &**top;
    }

  private:
    typename Items::Cursor top;
    Record *running;
  };
};

template <class Frame, unsigned kLocalBytes, unsigned kMaxDepth, Size kArena,
          unsigned kGrownBytes>
struct WithHeap<Local<Frame, kLocalBytes, kMaxDepth, kArena, kGrownBytes>>
    : Identity<HeapFrames<Frame, kLocalBytes, kMaxDepth>> {};

template <class Frame, class Memory, unsigned kLocalBytes, unsigned kMaxDepth,
          Size kArena, unsigned kGrownBytes>
struct WithHeap<
    Shared<Frame, Memory, kLocalBytes, kMaxDepth, kArena, kGrownBytes>>
    : WithHeap<Local<Frame, kLocalBytes, kMaxDepth>> {};

template <class Record, unsigned kLocalBytes, unsigned kMaxDepth, Size kArena,
          unsigned kGrownBytes>
struct WithHeap<Pinned<Record, kLocalBytes, kMaxDepth, kArena, kGrownBytes>>
    : Identity<HeapRecords<Record, kLocalBytes>> {};
#endif

} // namespace detail

// The given storage on the device. On the host, its local bytes and the heap.
template <class Storage>
using WithHeap = typename detail::WithHeap<Storage>::Type;

} // namespace unrecurse

#endif // UNRECURSE_HEAP_STACK_CUH
