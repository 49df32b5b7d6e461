// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a cycle's machine is made of: its stacks, and the sizes of what they
// hold.

#ifndef UNRECURSE_LAYOUT_CUH
#define UNRECURSE_LAYOUT_CUH

#include "../stacks/pinned_stack.cuh"
#include "socket.cuh"

namespace unrecurse {

// Room for the pinned record of any one function.
template <Size kBytes, Size kAlignment> struct Bytes {
  alignas(kAlignment) char bytes[kBytes];

#ifdef UNRECURSE_ON_DEVICE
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

using NoRecords = Pinned<Bytes<0, 1>, 0>;

// A cycle's key starts with this where its functions cannot be measured: an
// instantiation may come too late, a file may lack some of them (`kIsSplit`),
// or the language is C++11.
template <unsigned kWords, bool kIsSplit, class Frames,
          class Records = NoRecords>
struct Layout {
  static constexpr unsigned kIoWords = kWords;
  static constexpr bool kMayLackParts = kIsSplit;
  using FrameStorage = Frames;
  using RecordStorage = Records;
};

// A template parameter that is a value, as part of a machine's key.
template <class Type, Type kValue> struct Value;

// In a machine's key, keeps the linker from taking another file's loop, which
// may have other functions under the same names, or lack some.
namespace {
struct ThisFile;
} // namespace

namespace detail {

// What a function needs for a frame, a record, and its arguments or result.
template <unsigned kFrame, unsigned kRecord, unsigned kAlignment, unsigned kIo>
struct Needs {
  static constexpr unsigned kFrameWords = kFrame, kRecordBytes = kRecord,
                            kRecordAlignment = kAlignment, kIoWords = kIo;
};

template <class Frames, class Records> struct Stacks {
  template <unsigned kIoWords>
  using With = Layout<kIoWords, false, Frames, Records>;
};

// The host's pass over a file may lack the loops of the device's.
template <class Own>
UNRECURSE_DECLARED decltype(needsOf(Own())) findNeeds(Own *);
UNRECURSE_DECLARED Needs<1, 0, 1, 1> findNeeds(const void *);
template <class Own>
UNRECURSE_DECLARED decltype(stacksOf(Own())) findStacks(Own *);
UNRECURSE_DECLARED Stacks<Local<Word, 0>, NoRecords> findStacks(const void *);

template <class First, class Second>
using BothNeeds =
    Needs<larger(First::kFrameWords, Second::kFrameWords),
          larger(First::kRecordBytes, Second::kRecordBytes),
          larger(First::kRecordAlignment, Second::kRecordAlignment),
          larger(First::kIoWords, Second::kIoWords)>;

template <class Owner, unsigned kFirst = 0, unsigned kCount = Owner::kPartCount>
struct AllNeeds
    : BothNeeds<AllNeeds<Owner, kFirst, kCount / 2>,
                AllNeeds<Owner, kFirst + kCount / 2, kCount - kCount / 2>> {};
template <class Owner, unsigned kIndex>
struct AllNeeds<Owner, kIndex, 1>
    : decltype(detail::findNeeds(
          static_cast<Socket<Owner, kIndex> *>(nullptr))){};

template <class Owner>
using StacksOf =
    decltype(detail::findStacks(static_cast<Socket<Owner, 0> *>(nullptr)));

// Like all that asks a socket, it must not be instantiated by a function's own
// code.
template <class Owner>
struct LayoutOf : StacksOf<Owner>::template With<AllNeeds<Owner>::kIoWords> {};

} // namespace detail
} // namespace unrecurse

#endif // UNRECURSE_LAYOUT_CUH
