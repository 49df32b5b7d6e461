// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Frees the nodes that a node owns through smart pointers, on the host, without
// using the native stack in proportion to their depth.
//
// Only a dying node's own links are touched. Whether the next node dies too is
// for its smart pointer to say, so nodes may be shared, also among threads.

#ifndef UNRECURSE_LINKS_CUH
#define UNRECURSE_LINKS_CUH

#include "heap.cuh"
#include "variable.cuh"

#ifndef __CUDACC_RTC__
namespace unrecurse {

#ifndef __CUDA_ARCH__
namespace detail {

// A thread's progress in resetting links of one type. The first levels nest as
// they always did, and need no memory. At the last of them a loop takes over,
// and the destructors that it sets off hand their links back to it.
template <class Link> class Releaser {
public:
  static void release(Link &link) {
    static thread_local Releaser self;
    if (self.top) {
      ::new ((**self.top).place()) Link(static_cast<Link &&>(link));
      self.top->stepUp();
    } else if (self.depth == kNativeLevels) {
      self.releaseInLoop(link);
    } else {
      ++self.depth;
      link.reset();
      --self.depth;
    }
  }

private:
  static constexpr unsigned kNativeLevels = 16;
  using Waiting = HeapItems<Var<Link>, /*kLocalBytes=*/1024>;

  __attribute__((noinline)) void releaseInLoop(Link &first) {
    Waiting waiting;
    typename Waiting::Cursor cursor(waiting, "unrecurse::releaseLinks");
    top = &cursor;
    first.reset();
    while (cursor.stepDown()) {
      // The links of the node that dies with this one reuse its slot.
      Link next(static_cast<Link &&>(**cursor));
      (**cursor).~Link();
    }
    top = nullptr;
  }

  unsigned depth = 0;
  // Null unless the loop is running.
  typename Waiting::Cursor *top = nullptr;
};

// Finds the links in a member by their shape, as the runtime includes no
// standard C++ header. The second argument ranks the overloads.
struct Links {
  template <class Link>
  static auto release(Link &link, int) -> decltype(link.reset()) {
    if (link)
      Releaser<Link>::release(link);
  }
  template <class Entry>
  static auto release(Entry &entry, int) -> decltype(void(entry.second)) {
    release(entry.second, 0);
  }
  template <class Range> static void release(Range &range, long) {
    for (auto &element : range)
      release(element, 0);
  }
};

} // namespace detail
#endif

// For a destructor. Each member is a std::unique_ptr or a std::shared_ptr, or
// an array, a sequence or a map of such members.
inline void releaseLinks() {}
template <class Member, class... Rest>
void releaseLinks(UNRECURSE_MAYBE_UNUSED Member &member, Rest &...rest) {
#ifndef __CUDA_ARCH__
  detail::Links::release(member, 0);
#endif
  unrecurse::releaseLinks(rest...);
}

} // namespace unrecurse
#endif // __CUDACC_RTC__

#endif // UNRECURSE_LINKS_CUH
