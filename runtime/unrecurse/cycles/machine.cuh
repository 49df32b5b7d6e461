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

template <bool> struct Flag {};

template <class Frames>
UNRECURSE_DECLARED auto pushesInHalves(Frames *stack)
    -> decltype(stack->finishPush(0), char());
UNRECURSE_DECLARED long pushesInHalves(const void *);

// The host's records have no push in two halves.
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
template <class Records>
UNRECURSE_INLINE auto finishRecord(Records &pins, int)
    -> decltype(pins.finishPush()) {
  pins.finishPush();
}
template <class Records> UNRECURSE_INLINE void finishRecord(Records &, long) {}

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
#ifdef UNRECURSE_IN_GRID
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

  // Lanes are spread over so many functions that each should go straight to
  // its own, and do no more there than it must.
  static constexpr bool kIsCrowded = Owner::kPartCount > 6 &&
                                     sizeof(typename Frames::Slot) <= 32;

  UNRECURSE_INLINE Machine(Frames &frames, Records &records,
                           typename Owner::Start first, Room *room = nullptr)
      : start(first), pins(records, first.function, room),
        stack(frames, first.function, room) {}

  template <class... Values>
  UNRECURSE_INLINE void push(const Values &...values) {
    constexpr bool kFits = sizeof(Slots<Values...>) == sizeof(Slot);
    unrecurse::Choose<kFits && !kPushesOnce, Words<WordsIn<Values...>::kValue>,
                      Slots<Values...>>
        frame = {};
    detail::pack<0>(frame, values...);
    pushWords(frame, Flag<kFits>());
  }

  UNRECURSE_INLINE void pushRecord() {
    if (detail::startRecord(pins, 0))
      nextStep |= kRecordWaits;
  }

  // A push may come before its call or after.
  UNRECURSE_INLINE void aimAt(unsigned step) {
    nextStep = (nextStep & kFrameWaits) | step;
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

  // Each store to local memory counts, so a function writes just its own words
  // there. Otherwise the lanes of all functions push together.
  static constexpr bool kPushesOnce =
      kIsCrowded ||
      sizeof(detail::pushesInHalves(static_cast<StackOf<Frames> *>(nullptr))) !=
          1;

  // What is left of a push marks the next step, which then waits for the end of
  // the turn, where few values are live.
  static constexpr unsigned kFrameWaits = 1U << 31, kRecordWaits = 1U << 30;
  static_assert(Owner::kReturning < kRecordWaits,
                "the cycle has too many functions");

  // A frame that is larger than a Layout says takes more slots. Its first is
  // pushed last, since it says where to resume.
  template <unsigned kCount>
  UNRECURSE_INLINE void pushWords(const Words<kCount> &frame, Flag<false>) {
    Slot slot;
    UNRECURSE_UNROLL
    for (unsigned begin = kCount - kSlotWords; begin != 0;
         begin -= kSlotWords) {
      copySlot(frame.words + begin, slot.words);
      stack.pushFrame(slot);
    }
    copySlot(frame.words, slot.words);
    pushWords(slot, Flag<true>());
  }
  template <class Used>
  UNRECURSE_INLINE void pushWords(const Used &frame, Flag<true>) {
    if (startFrame(frame, Flag<kPushesOnce>()))
      nextStep |= kFrameWaits;
  }

  UNRECURSE_INLINE bool startFrame(const Slot &frame, Flag<true>) {
    waiting = frame;
    return true;
  }
  template <class Used>
  UNRECURSE_INLINE bool startFrame(const Used &frame, Flag<false>) {
    return UNRECURSE_UNLIKELY(stack.startPush(0, frame));
  }
  UNRECURSE_INLINE void finishFrame(StackOf<Frames> &all, Flag<true>) {
    all.pushFrame(waiting);
  }
  template <class Stack>
  UNRECURSE_INLINE void finishFrame(Stack &halves, Flag<false>) {
    halves.finishPush(0);
  }

  UNRECURSE_INLINE void finishPushes() {
    if (!kPushesOnce && !UNRECURSE_UNLIKELY(nextStep >= kRecordWaits))
      return;
    if (nextStep & kFrameWaits)
      finishFrame(stack, Flag<kPushesOnce>());
    if (nextStep & kRecordWaits)
      detail::finishRecord(pins, 0);
    waiting = {};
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
  Slot waiting = {};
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
