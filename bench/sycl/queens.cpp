// Backtracking: a call inside a loop. Each work-item finishes one 4-row prefix
// of 13 queens.
#include "harness.hpp"

unsigned solve(unsigned all, unsigned columns, unsigned left, unsigned right) {
  if (columns == all)
    return 1;
  unsigned count = 0;
  unsigned open = all & ~(columns | left | right);
  while (open) {
    unsigned bit = open & -open;
    open ^= bit;
    count += solve(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return count;
}

struct Board {
  unsigned columns, left, right;
};

void listPrefixes(unsigned all, Board board, int rows,
                  std::vector<Board> &boards) {
  if (rows == 0)
    return boards.push_back(board);
  for (unsigned open = all & ~(board.columns | board.left | board.right); open;
       open &= open - 1) {
    unsigned bit = open & -open;
    listPrefixes(all,
                 {board.columns | bit, (board.left | bit) << 1,
                  (board.right | bit) >> 1},
                 rows - 1, boards);
  }
}

int main() {
  unsigned all = (1 << 13) - 1;
  std::vector<Board> list;
  listPrefixes(all, {0, 0, 0}, 4, list);
  const Board *boards = share(list);
  return compare(list.size(), [=](int item) {
    return solve(all, boards[item].columns, boards[item].left,
                 boards[item].right);
  });
}
