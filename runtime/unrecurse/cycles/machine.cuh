// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One loop for a cycle of several functions. Each function keeps its code in a
// local class, where its names and access rights are unchanged, and that class
// reaches the loop as a friend function. So nothing is added outside the
// bodies.

#ifndef UNRECURSE_MACHINE_CUH
#define UNRECURSE_MACHINE_CUH

#include "../stacks/depth_record.cuh"
#include "../stacks/pinned_stack.cuh"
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

} // namespace detail

// Room for the pinned record of any one function.
template <Size kBytes, Size kAlignment> struct Bytes {
  alignas(kAlignment) char bytes[kBytes];

#ifdef __CUDA_ARCH__
  template <class Record> UNRECURSE_INLINE void holdRecord() {}
#else
  // An exception leaves the loop with calls still suspended, and only their
  // records know whose they are.
  template <class Record> UNRECURSE_INLINE void holdRecord() {
    destroyHeld = HasDestructor<Record>::kValue ? &destroyAs<Record> : nullptr;
  }
  UNRECURSE_INLINE ~Bytes() {
    if (destroyHeld)
      destroyHeld(bytes);
  }

private:
  UNRECURSE_ANY_SPACE
  template <class Record> static UNRECURSE_INLINE void destroyAs(void *held) {
    static_cast<Record *>(held)->~Record();
  }
  void (*destroyHeld)(void *) = nullptr;
#endif
};
template <Size kAlignment> struct Bytes<0, kAlignment> {
  char bytes[1];
  template <class Record> UNRECURSE_INLINE void holdRecord() {}
};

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

// The state of the loop. `kIsSplit` if a file may lack some of the functions.
// `Key` tells one instantiation of templates from another.
template <unsigned kId, unsigned kParts, bool kIsSplit, unsigned kIoWords,
          class Frames, class Records, class... Key>
class Machine {
  using Slot = typename Frames::Slot;
  static constexpr unsigned kSlotWords = sizeof(Slot) / sizeof(Word);

public:
  static constexpr unsigned kPartCount = kParts;
  static constexpr unsigned kReturning = kParts << kPartShift;
  static constexpr bool kMayLackParts = kIsSplit;
  using FrameStorage = Frames;
  using RecordStorage = Records;

  UNRECURSE_INLINE Machine(Frames &frames, Records &records,
                           const char *function)
      : pins(records, function), stack(frames, function) {}

  // A frame that is larger in this configuration than the tool saw takes more
  // slots. Its first is pushed last, since it says where to resume.
  template <class... Values>
  UNRECURSE_INLINE void pushFrame(const Values &...values) {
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

  template <class... Values>
  UNRECURSE_INLINE void readFrame(Values &...values) {
    Slots<Values...> frame;
    UNRECURSE_UNROLL
    for (unsigned begin = 0; begin != sizeof frame / sizeof(Word);
         begin += kSlotWords) {
      if (begin != 0)
        stack.popFrame();
      Slot slot = {};
      stack.readFrame(slot);
      copySlot(slot.words, frame.words + begin);
    }
    detail::unpack<0>(frame, values...);
  }

  // Clears the other words, or their old values would each keep a register.
  template <class... Values>
  UNRECURSE_INLINE void send(const Values &...values) {
    io = {};
    detail::pack<0>(io, values...);
  }

  template <class... Result>
  UNRECURSE_INLINE void readResult(Result &...result) const {
    detail::unpack<0>(io, result...);
  }

  // False once the outermost call has returned.
  UNRECURSE_INLINE bool resume() {
    finishPushes();
    if (!detail::mayReturn(stack, nextStep == kReturning, 0))
      return true;
    if (!stack.popFrame())
      return false;
    stack.readFrame(nextStep);
    return true;
  }

  unsigned nextStep = 0;
  // Arguments on the way in, and the result on the way out.
  Words<kIoWords> io = {};
  typename Records::Stack pins;

private:
  template <class... Values>
  using Slots = Words<(detail::WordsIn<Values...>::kValue + kSlotWords - 1) /
                      kSlotWords * kSlotWords>;

  // A push that needs the arena marks the next step, which then waits for the
  // end of the turn. Done in each function, it takes half as many registers
  // again.
  static constexpr unsigned kFrameWaits = 1U << 31, kRecordWaits = 1U << 30;
  static_assert(kReturning < kRecordWaits, "the cycle has too many functions");

  UNRECURSE_INLINE void finishPushes() {
    if (!UNRECURSE_UNLIKELY(nextStep >= kRecordWaits))
      return;
    if (nextStep & kFrameWaits)
      detail::finishPush(stack, 0);
    if (nextStep & kRecordWaits)
      detail::finishPush(pins, 0);
    nextStep %= kRecordWaits;
  }

  static UNRECURSE_INLINE void copySlot(const Word *from, Word *to) {
    UNRECURSE_UNROLL
    for (unsigned word = 0; word < kSlotWords; word++)
      to[word] = from[word];
  }

  detail::StackOf<Frames> stack;
};

// One function's view of the machine's pinned stack.
template <class Record, class Owner> class Pins {
public:
  UNRECURSE_INLINE explicit Pins(Owner &owner)
      : machine(owner), running(newest()) {
    static_assert(
        sizeof(Record) <= sizeof(machine.pins->bytes) &&
            alignof(Record) <=
                alignof(Referent<decltype(*machine.pins.operator->())>),
        "rewrite the original again for this configuration");
  }

  UNRECURSE_INLINE Record *const &operator->() const { return running; }
  UNRECURSE_INLINE void startRecord() {
    running = ::new (Place{machine.pins.operator->()}) Record;
    machine.pins->template holdRecord<Record>();
  }
  UNRECURSE_INLINE void pushRecord() { machine.pushRecord(); }
  UNRECURSE_INLINE void popRecord() {
    machine.pins.popRecord();
    running = newest();
  }

private:
  UNRECURSE_INLINE Record *newest() const {
    return static_cast<Record *>(
        static_cast<void *>(machine.pins.operator->()));
  }

  Owner &machine;
  Record *running;
};

} // namespace unrecurse

#endif // UNRECURSE_MACHINE_CUH
