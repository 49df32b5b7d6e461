// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Room for a host stack: an array on the thread's own stack, then chunks of the
// heap. Nothing ever moves.

#ifndef UNRECURSE_HEAP_CUH
#define UNRECURSE_HEAP_CUH

#include "../support/failure.cuh"

#ifndef UNRECURSE_ON_DEVICE
namespace unrecurse {
namespace detail {

// Holds the items in [begin, end), which have `itemsBelow` under them.
template <class Item> struct HeapChunk {
  HeapChunk *older, *newer;
  Item *begin, *end;
  Size itemsBelow;
};

// Chunks double in size up to a limit, so little of the last one is wasted.
template <class Item>
UNRECURSE_COLD void addHeapChunk(HeapChunk<Item> &last, const char *function) {
  constexpr Size kDoublesBelow = 1 << 20;
  Size items = Size(last.end - last.begin), below = last.itemsBelow + items;
  if (items * sizeof(Item) < kDoublesBelow)
    items *= 2;
  void *memory =
      __builtin_malloc(sizeof last + alignof(Item) + items * sizeof(Item));
  if (!memory)
    failHeap(function, unsigned(below));

  last.newer = static_cast<HeapChunk<Item> *>(memory);
  char *start = static_cast<char *>(memory) + sizeof last;
  start += (0 - reinterpret_cast<Size>(start)) % alignof(Item);
  Item *begin = static_cast<Item *>(static_cast<void *>(start));
  *last.newer = {&last, nullptr, begin, begin + items, below};
}

// Chunks are kept until the outermost call returns, so a stack that hovers at
// the edge of one does not allocate at every call.
template <class Item, unsigned kLocalBytes> class HeapItems {
  static constexpr Size kLocalItems =
      kLocalBytes < sizeof(Item) ? 1 : kLocalBytes / sizeof(Item);
  Item localItems[kLocalItems];
  HeapChunk<Item> firstChunk;

public:
  UNRECURSE_INLINE HeapItems()
      : firstChunk{nullptr, nullptr, localItems, localItems + kLocalItems, 0} {}
  HeapItems(const HeapItems &) = delete;
  HeapItems &operator=(const HeapItems &) = delete;
  UNRECURSE_INLINE ~HeapItems() {
    for (HeapChunk<Item> *chunk = firstChunk.newer; chunk;) {
      HeapChunk<Item> *newer = chunk->newer;
      __builtin_free(chunk);
      chunk = newer;
    }
  }

  // Always at an item. It is a separate object so that it stays in registers.
  class Cursor {
  public:
    UNRECURSE_INLINE Cursor(HeapItems &storage, const char *name)
        : function(name), chunk(&storage.firstChunk), item(chunk->begin) {}

    UNRECURSE_INLINE Item &operator*() const { return *item; }
    UNRECURSE_INLINE Size itemsBelow() const {
      return chunk->itemsBelow + Size(item - chunk->begin);
    }

    UNRECURSE_INLINE void stepUp() {
      if (UNRECURSE_UNLIKELY(++item == chunk->end)) {
        if (!chunk->newer)
          detail::addHeapChunk(*chunk, function);
        chunk = chunk->newer;
        item = chunk->begin;
      }
    }

    // False at the first item.
    UNRECURSE_INLINE bool stepDown() {
      if (UNRECURSE_UNLIKELY(item == chunk->begin)) {
        if (!chunk->older)
          return false;
        chunk = chunk->older;
        item = chunk->end;
      }
      --item;
      return true;
    }

    const char *const function;

  private:
    HeapChunk<Item> *chunk;
    Item *item;
  };
};

} // namespace detail
} // namespace unrecurse
#endif // UNRECURSE_ON_DEVICE

#endif // UNRECURSE_HEAP_CUH
