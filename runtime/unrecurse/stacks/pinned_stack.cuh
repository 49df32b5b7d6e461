// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A stack of the objects whose address or lifetime matters across a call. They
// are built in place and never move.

#ifndef UNRECURSE_PINNED_STACK_CUH
#define UNRECURSE_PINNED_STACK_CUH

#include "../support/warnings.cuh"
#include "../values/variable.cuh"
#include "local_stack.cuh"

namespace unrecurse {
namespace detail {

// At least a word. One value, since nvcc heeds only the last of several
// alignas.
template <class Declared> struct SlotAlignment {
  static constexpr Size kValue = alignof(Var<Declared>) < alignof(Word)
                                     ? alignof(Word)
                                     : alignof(Var<Declared>);
};

} // namespace detail

// A pinned variable: a member of the record that each call has on the stack.
template <class Declared, bool = HasDestructor<Stored<Declared>>::kValue>
class alignas(detail::SlotAlignment<Declared>::kValue) Slot
    : public Var<Declared> {
public:
  // Written out: in a function that has a lambda, nvcc 13.0 may fail to make
  // the implicit ones, and call a null pointer.
  UNRECURSE_INLINE Slot() {}
  UNRECURSE_INLINE ~Slot() {}
};

// The flag serves temporaries that are made only on some paths, and exits that
// leave the loop with calls still suspended.
template <class Declared>
class alignas(detail::SlotAlignment<Declared>::kValue)
    Slot<Declared, true> : public Var<Declared> {
public:
  UNRECURSE_INLINE Slot() {}
  UNRECURSE_INLINE ~Slot() { endLifetime(); }
  UNRECURSE_INLINE void constructed(const volatile void *) { isAlive = true; }

  UNRECURSE_ANY_SPACE
  UNRECURSE_INLINE void endLifetime() {
    using Object = Stored<Declared>;
    if (!isAlive)
      return;
    isAlive = false;
    UNRECURSE_QUIET_HOST
    this->storedObject().~Object();
    UNRECURSE_RESTORE_HOST
  }

private:
  bool isAlive = false;
};

static_assert(alignof(Slot<char, false>) > 1 && alignof(Slot<char, true>) > 1,
              "Pinned tells a record with slots by its alignment");

// Storage for records of Slots. `kMaxDepth` only sizes it, as the stack of
// words enforces the limit. The sizes are as in Local.
template <class Record, unsigned kLocalBytes, unsigned kMaxDepth = 0,
          Size kArena = kArenaBytes, unsigned kGrownBytes = kLocalBytes>
class Pinned {
  // An instantiation of a template may pin nothing. Slots are aligned to words.
  static constexpr bool kHasSlots = alignof(Record) > 1;
  // The running call has a record too.
  static constexpr unsigned kLimit = !kHasSlots       ? 1
                                     : kMaxDepth == 0 ? 0
                                                      : kMaxDepth + 1;
  using Capacity = detail::Capacity<sizeof(Record), kLocalBytes, kLimit>;
  using Array = detail::LocalArray<
      Var<Record>, Capacity::kValue,
      detail::Capacity<sizeof(Record), kGrownBytes, kLimit>::kValue>;
  Array array;

public:
  class Stack {
  public:
    UNRECURSE_INLINE Stack(Pinned &storage, const char *function,
                           detail::Room *room = nullptr)
        : records(storage.array.open(room)), overflow(function) {
      construct(records.items[0]);
    }
    UNRECURSE_INLINE ~Stack() {
      while (HasDestructor<Record>::kValue && depth != 0)
        popRecord();
      running->~Record();
    }

    UNRECURSE_INLINE Record *const &operator->() const { return running; }

    UNRECURSE_INLINE void pushRecord() {
      if (startPush())
        finishPush();
    }

    // A push in two halves. True if finishPush() must come before any other
    // use.
    UNRECURSE_INLINE bool startPush() {
      if (!detail::kHasArena && kHasSlots && depth + 1 == records.count)
        detail::failDepth(overflow.function, depth + 1);
      depth += kHasSlots;
      if (UNRECURSE_UNLIKELY(isOverflowing()))
        return true;
      construct(records.items[depth]);
      return false;
    }
    UNRECURSE_INLINE void finishPush() {
      if (Capacity::kCanOverflow)
        construct(*overflow.advanceTo(depth - records.count, depth));
    }

    UNRECURSE_INLINE void popRecord() {
      running->~Record();
      depth -= kHasSlots;
      running = &*(UNRECURSE_UNLIKELY(isOverflowing())
                       ? *overflow.returnTo(depth - records.count)
                       : records.items[depth]);
    }

  private:
    UNRECURSE_INLINE bool isOverflowing() const {
      return Capacity::kCanOverflow && depth >= records.count;
    }
    UNRECURSE_INLINE void construct(Var<Record> &record) {
      running = ::new (record.place()) Record;
    }

    const typename Array::Span records;
    Choose<Capacity::kCanOverflow, detail::Overflow<Var<Record>, kArena>,
           detail::NoOverflow<Var<Record>>>
        overflow;
    Record *running;
    unsigned depth = 0;
  };
};

} // namespace unrecurse

#endif // UNRECURSE_PINNED_STACK_CUH
