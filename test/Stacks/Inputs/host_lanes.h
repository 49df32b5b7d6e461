// Stands in for the runtime's Lanes: each thread of one block is a host thread.
#pragma once
#include <algorithm>
#include <atomic>
#include <barrier>
#include <deque>
#include <thread>
#include <vector>

#define UNRECURSE_LANES HostLanes

class HostLanes {
public:
  template <class Body> static void runBlock(unsigned threads, Body body) {
    block.clear();
    block.emplace_back(threads);
    warps.clear();
    for (unsigned first = 0; first < threads; first += 32)
      warps.emplace_back(std::min(32U, threads - first));
    std::vector<std::jthread> running;
    for (unsigned index = 0; index < threads; index++)
      running.emplace_back([=] { body(own = index); });
  }

  static unsigned thread() { return own; }
  static unsigned threads() { return block[0].words.size(); }
  template <unsigned kId, unsigned kBytes> static char *area() {
    alignas(16) static char bytes[kBytes];
    return bytes;
  }
  static bool isLocal(const void *) { return false; }

  static unsigned active() { return ~0U >> (32 - warp().words.size()); }
  static void meet(unsigned) { warp().meeting.arrive_and_wait(); }
  static unsigned ballot(unsigned, bool vote) {
    unsigned votes = 0;
    for (unsigned word : warp().exchange(own % 32, unsigned(vote) << own % 32))
      votes |= word;
    return votes;
  }
  static unsigned shuffle(unsigned, unsigned word, unsigned from) {
    return warp().exchange(own % 32, word).at(from);
  }

  static void barrier() { block[0].meeting.arrive_and_wait(); }
  static unsigned countAtBarrier(bool vote) {
    return std::ranges::count(block[0].exchange(own, vote), 1U);
  }

private:
  struct Group {
    explicit Group(unsigned size) : meeting(size), words(size) {}

    std::vector<unsigned> exchange(unsigned index, unsigned word) {
      words[index] = word;
      meeting.arrive_and_wait();
      std::vector<unsigned> all = words;
      meeting.arrive_and_wait();
      return all;
    }

    std::barrier<> meeting;
    std::vector<unsigned> words;
  };

  static Group &warp() { return warps[own / 32]; }

  static inline thread_local unsigned own;
  static inline std::deque<Group> block, warps;
};
