// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Frees the nodes that a node owns through smart pointers, on the host, without
// using the native stack in proportion to their depth.
//
// Only a dying node's own links are touched. Whether the next node dies too is
// for its smart pointer to say, so nodes may be shared, also among threads.

#ifndef UNRECURSE_LINKS_CUH
#define UNRECURSE_LINKS_CUH

#include "../values/variable.cuh"

#ifndef __CUDACC_RTC__

namespace unrecurse {

#ifndef UNRECURSE_ON_DEVICE
namespace detail {

// The links that wait to be dropped: first on the thread's own stack, then in
// chunks of the heap. Unlike HeapItems it survives a lack of memory, which is
// just when a program may free its nodes.
template <class Link> class WaitingLinks {
public:
  // False if there is no room.
  bool take(Link &link) {
    if (count == kChunkLinks) {
      void *memory = __builtin_malloc(sizeof(Chunk));
      if (!memory)
        return false;
      chunk = ::new (Place{memory}) Chunk(chunk);
      count = 0;
    }
    ::new (chunk->links[count++].place()) Link(static_cast<Link &&>(link));
    return true;
  }

  // Also those that are taken meanwhile.
  void dropAll() {
    while (count != 0 || chunk->older) {
      if (count == 0) {
        Chunk *emptied = chunk;
        chunk = chunk->older;
        count = kChunkLinks;
        __builtin_free(emptied);
      }
      // The links of the node that dies with this one reuse its slot.
      Link &slot = *chunk->links[--count];
      Link last(static_cast<Link &&>(slot));
      slot.~Link();
    }
  }

private:
  static constexpr unsigned kChunkLinks = 1024 / sizeof(Link);
  struct Chunk {
    explicit Chunk(Chunk *below) : older(below) {}
    Chunk *older;
    Var<Link> links[kChunkLinks];
  };

  Chunk firstChunk{nullptr};
  Chunk *chunk = &firstChunk;
  unsigned count = 0;
};

// A thread's progress in resetting links of one type. The first levels nest as
// they always did, and need no memory. At the last of them a loop takes over,
// and the destructors that it sets off hand their links back to it.
template <class Link> class Releaser {
public:
  static void release(Link &link) {
    static thread_local Releaser self;
    if (self.waiting) {
      if (!self.waiting->take(link))
        link.reset();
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

  __attribute__((noinline)) void releaseInLoop(Link &first) {
    WaitingLinks<Link> links;
    waiting = &links;
    first.reset();
    links.dropAll();
    waiting = nullptr;
  }

  unsigned depth = 0;
  // Null unless the loop is running.
  WaitingLinks<Link> *waiting = nullptr;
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
#ifndef UNRECURSE_ON_DEVICE
  detail::Links::release(member, 0);
#endif
  unrecurse::releaseLinks(rest...);
}

} // namespace unrecurse
#endif // __CUDACC_RTC__

#endif // UNRECURSE_LINKS_CUH
