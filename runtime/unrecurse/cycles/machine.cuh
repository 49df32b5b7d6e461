// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One loop for a cycle of several functions. Each function keeps its code in a
// local class, where its names and access rights are unchanged, and that class
// reaches the loop as a friend function. So nothing is added outside the
// bodies.

#ifndef UNRECURSE_MACHINE_CUH
#define UNRECURSE_MACHINE_CUH

#include "../stacks/depth_record.cuh"
#include "invariants.cuh"
#include "layout.cuh"
#include "virtual_call.cuh"

namespace unrecurse {

namespace detail {

// Only a warp's stack makes a lane wait.
template <class Frames>
UNRECURSE_INLINE auto mayReturn(Frames &stack, bool isReturning, int)
    -> decltype(stack.mayReturn(isReturning)) {
  return stack.mayReturn(isReturning);
}
template <class Frames>
UNRECURSE_INLINE bool mayReturn(Frames &, bool isReturning, long) {
  return isReturning;
}

// Stacks that lack a push in two halves do all of it in the first.
template <class Frames, class Slot>
UNRECURSE_INLINE auto startFrame(Frames &stack, const Slot &slot, int)
    -> decltype(stack.startPush(slot)) {
  return stack.startPush(slot);
}
template <class Frames, class Slot>
UNRECURSE_INLINE bool startFrame(Frames &stack, const Slot &slot, long) {
  stack.pushFrame(slot);
  return false;
}
template <class Records>
UNRECURSE_INLINE auto startRecord(Records &pins, int)
    -> decltype(pins.startPush()) {
  return pins.startPush();
}
template <class Records>
UNRECURSE_INLINE bool startRecord(Records &pins, long) {
  pins.pushRecord();
  return false;
}
template <class Any>
UNRECURSE_INLINE auto finishPush(Any &stack, int)
    -> decltype(stack.finishPush()) {
  stack.finishPush();
}
template <class Any> UNRECURSE_INLINE void finishPush(Any &, long) {}

template <class Owner> class Machine;

// All of the machine that a function sees a part of.
template <class Owner>
UNRECURSE_INLINE Machine<Owner> &machineOf(Owner &cycle) {
  return static_cast<Machine<Owner> &>(cycle);
}

} // namespace detail

// A step's number is its function's index, then its place among that one's.
constexpr unsigned kPartShift = 16;
UNRECURSE_INLINE constexpr unsigned firstStepOf(unsigned part) {
  return part << kPartShift;
}

// Called by a function whose steps are host code. If it turns out to be device
// code too, the build fails here; nvcc would drop the steps with a warning.
#ifdef __CUDA_ARCH__
extern "C" __device__ void unrecurseNeedsTheCudaFilesThatCallThisFunction();
UNRECURSE_INLINE void needsHost() {
  unrecurseNeedsTheCudaFilesThatCallThisFunction();
}
#else
UNRECURSE_INLINE void needsHost() {}
#endif

// What the functions see of their machine, whose size is not known until all of
// them are. `Key` tells one instantiation of templates from another.
template <unsigned kId, unsigned kParts, class... Key> class Cycle {
public:
  static constexpr unsigned kPartCount = kParts;
  static constexpr unsigned kReturning = kParts << kPartShift;

  using Start = typename detail::InvariantsIn<Key...>::Type;

  // As large as any function's.
  struct Frame : detail::Unaligned<detail::AllNeeds<Cycle>::kFrameWords> {};
  struct Record : Bytes<detail::AllNeeds<Cycle>::kRecordBytes,
                        detail::AllNeeds<Cycle>::kRecordAlignment> {};

  // One function calls this, unless the key has a Layout.
  template <class Frames, class Records = NoRecords>
  static UNRECURSE_INLINE
      detail::StacksLink<Cycle, detail::Stacks<Frames, Records>>
      runOn() {
    return {};
  }

  template <class... Values>
  UNRECURSE_INLINE void pushFrame(const Values &...values) {
    detail::machineOf(*this).push(values...);
  }

  template <class... Values>
  UNRECURSE_INLINE void readFrame(Values &...values) {
    detail::machineOf(*this).read(values...);
  }

  // Clears the other words, or their old values would each keep a register.
  template <class... Values>
  UNRECURSE_INLINE void send(const Values &...values) {
    detail::machineOf(*this).io = {};
    detail::pack<0>(detail::machineOf(*this).io, values...);
  }

  template <class... Result>
  UNRECURSE_INLINE void readResult(Result &...result) {
    detail::unpack<0>(detail::machineOf(*this).io, result...);
  }

  template <class... Values>
  UNRECURSE_INLINE void readInvariants(Values &...values) {
    detail::machineOf(*this).start.read(values...);
  }

  unsigned nextStep = 0;
};

namespace detail {

template <unsigned kId, unsigned kParts, unsigned kIoWords, bool kIsSplit,
          class Frames, class Records, class... Key>
struct LayoutOf<
    Cycle<kId, kParts, Layout<kIoWords, kIsSplit, Frames, Records>, Key...>>
    : Layout<kIoWords, kIsSplit, Frames, Records> {};

// The state of the loop.
template <class Owner> class Machine : public Owner {
public:
  using Frames = typename LayoutOf<Owner>::FrameStorage;
  using Records = typename LayoutOf<Owner>::RecordStorage;
  using Owner::nextStep;

  UNRECURSE_INLINE Machine(Frames &frames, Records &records,
                           typename Owner::Start first)
      : start(first), pins(records, first.function),
        stack(frames, first.function) {}

  // A frame that is larger than a Layout says takes more slots. Its first is
  // pushed last, since it says where to resume.
  template <class... Values>
  UNRECURSE_INLINE void push(const Values &...values) {
    Slots<Values...> frame = {};
    detail::pack<0>(frame, values...);
    UNRECURSE_UNROLL
    for (unsigned end = sizeof frame / sizeof(Word); end != 0;
         end -= kSlotWords) {
      Slot slot;
      copySlot(frame.words + end - kSlotWords, slot.words);
      if (end != kSlotWords)
        stack.pushFrame(slot);
      else if (detail::startFrame(stack, slot, 0))
        nextStep |= kFrameWaits;
    }
  }

  UNRECURSE_INLINE void pushRecord() {
    if (detail::startRecord(pins, 0))
      nextStep |= kRecordWaits;
  }

  template <class... Values> UNRECURSE_INLINE void read(Values &...values) {
    Slots<Values...> frame;
    // nvcc would keep a loop of one turn, and a pop inside it.
    readSlot(frame.words);
    UNRECURSE_UNROLL
    for (unsigned begin = kSlotWords; begin != sizeof frame / sizeof(Word);
         begin += kSlotWords) {
      stack.popFrame();
      readSlot(frame.words + begin);
    }
    detail::unpack<0>(frame, values...);
  }

  // False once the outermost call has returned.
  UNRECURSE_INLINE bool resume() {
    finishPushes();
    if (!detail::mayReturn(stack, nextStep == Owner::kReturning, 0))
      return true;
    if (!stack.popFrame())
      return false;
    stack.readFrame(nextStep);
    return true;
  }

  const typename Owner::Start start;
  // Arguments on the way in, and the result on the way out.
  Words<LayoutOf<Owner>::kIoWords> io = {};
  typename Records::Stack pins;

private:
  using Slot = typename Frames::Slot;
  static constexpr unsigned kSlotWords = sizeof(Slot) / sizeof(Word);
  template <class... Values>
  using Slots = Words<(detail::WordsIn<Values...>::kValue + kSlotWords - 1) /
                      kSlotWords * kSlotWords>;

  // A push that needs the arena marks the next step, which then waits for the
  // end of the turn. Done in each function, it takes half as many registers
  // again.
  static constexpr unsigned kFrameWaits = 1U << 31, kRecordWaits = 1U << 30;
  static_assert(Owner::kReturning < kRecordWaits,
                "the cycle has too many functions");

  UNRECURSE_INLINE void finishPushes() {
    if (!UNRECURSE_UNLIKELY(nextStep >= kRecordWaits))
      return;
    if (nextStep & kFrameWaits)
      detail::finishPush(stack, 0);
    if (nextStep & kRecordWaits)
      detail::finishPush(pins, 0);
    nextStep %= kRecordWaits;
  }

  UNRECURSE_INLINE void readSlot(Word *to) {
    Slot slot = {};
    stack.readFrame(slot);
    copySlot(slot.words, to);
  }

  static UNRECURSE_INLINE void copySlot(const Word *from, Word *to) {
    UNRECURSE_UNROLL
    for (unsigned word = 0; word < kSlotWords; word++)
      to[word] = from[word];
  }

  detail::StackOf<Frames> stack;
};

} // namespace detail

// One function's view of the machine's pinned stack.
template <class Record, class Owner> class Pins {
public:
  UNRECURSE_INLINE explicit Pins(Owner &owner)
      : cycle(owner), running(newest()) {
    using Room =
        Referent<decltype(*detail::machineOf(cycle).pins.operator->())>;
    static_assert(sizeof(Record) <= sizeof(Room::bytes) &&
                      alignof(Record) <= alignof(Room),
                  "rewrite the original again for this configuration");
  }

  UNRECURSE_INLINE Record *const &operator->() const { return running; }
  UNRECURSE_INLINE void startRecord() {
    running = ::new (Place{newest()}) Record;
    detail::machineOf(cycle).pins->template holdRecord<Record>();
  }
  UNRECURSE_INLINE void pushRecord() { detail::machineOf(cycle).pushRecord(); }
  UNRECURSE_INLINE void popRecord() {
    detail::machineOf(cycle).pins.popRecord();
    running = newest();
  }

private:
  UNRECURSE_INLINE Record *newest() const {
    return static_cast<Record *>(
        static_cast<void *>(detail::machineOf(cycle).pins.operator->()));
  }

  Owner &cycle;
  Record *running;
};

} // namespace unrecurse

#endif // UNRECURSE_MACHINE_CUH
