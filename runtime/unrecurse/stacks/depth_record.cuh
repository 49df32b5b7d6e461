// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With -DUNRECURSE_RECORD_DEPTH, a function prints how many frames it needed
// whenever that is more than ever before. The largest is its least max-depth.

#ifndef UNRECURSE_DEPTH_RECORD_CUH
#define UNRECURSE_DEPTH_RECORD_CUH

#include "../support/failure.cuh"
#include "../support/lanes.cuh"

namespace unrecurse {
namespace detail {

#ifdef UNRECURSE_RECORD_DEPTH

// Functions are told apart by the address of their name.
template <class = void>
UNRECURSE_COLD void recordDepth(const char *function, unsigned depth) {
  constexpr unsigned kFunctions = 1024;
  static unsigned long long names[kFunctions];
  static unsigned records[kFunctions];
  auto name = reinterpret_cast<unsigned long long>(function);
  unsigned index = name % kFunctions;
  for (unsigned left = kFunctions; left != 0; left--) {
    unsigned long long holder = compareAndSwap(names[index], 0ULL, name);
    if (holder == 0 || holder == name)
      break;
    index = (index + 1) % kFunctions;
  }
  for (unsigned seen = 0; seen < depth;) {
    unsigned hoped = seen;
    seen = compareAndSwap(records[index], hoped, depth);
    if (seen == hoped)
      return void(
          printf("unrecurse: '%s' reached depth %u\n", function, depth));
  }
}

template <class Storage> class Recording : public Storage::Stack {
public:
  template <class... Rest>
  UNRECURSE_INLINE Recording(Storage &storage, const char *function,
                             Rest... rest)
      : Storage::Stack(storage, function, rest...), name(function) {}
  UNRECURSE_INLINE ~Recording() {
    if (deepest != 0)
      recordDepth(name, deepest);
  }

  template <class... Values>
  UNRECURSE_INLINE void pushFrame(const Values &...values) {
    Storage::Stack::pushFrame(values...);
    if (this->frames() > deepest)
      deepest = this->frames();
  }

  // Has a machine use pushFrame().
  void finishPush(unsigned) = delete;

private:
  const char *const name;
  unsigned deepest = 0;
};

template <class Storage> using StackOf = Recording<Storage>;

#else

template <class Storage> using StackOf = typename Storage::Stack;

#endif

} // namespace detail

// The stack that runs on a storage, such as a Local. The two are
// separate objects because a counter beside an indexed array would be kept in
// local memory rather than in a register.
template <class Storage> using Stack = detail::StackOf<Storage>;

} // namespace unrecurse

#endif // UNRECURSE_DEPTH_RECORD_CUH
