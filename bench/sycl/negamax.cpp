// Alpha-beta search of a synthetic game: a call inside a loop that may exit
// early.
#include "harness.hpp"

int score(uint32_t state) { return int(state & 1023) - 512; }
int moves(uint32_t state) { return 2 + (state >> 30); }

int search(uint32_t state, int plies, int alpha, int beta) {
  if (plies == 0)
    return score(state);
  for (int move = 0; move < moves(state); move++) {
    int value = -search(mix(state + move + 1), plies - 1, -beta, -alpha);
    if (value >= beta)
      return value;
    if (value > alpha)
      alpha = value;
  }
  return alpha;
}

int main() {
  int plies = 8;
  return compare(
      kItems, [=](int item) { return search(mix(item), plies, -9999, 9999); });
}
