// What sample-2.cpp was made from, with --host. Neither may change.

#include <cstdio>
#include <memory>
#include <string>

struct Node {
  std::unique_ptr<Node> next;
  int value = 1;
};

struct Text {
  virtual size_t length() const { return 1; }
};
struct Quoted : Text {
  size_t length() const override { return inner->length() * 2 % 1009 + mark.size(); }
  std::string mark = "<>";
  const Text *inner = nullptr;
};

int main() {
  Node list;
  Node *last = &list;
  for (int i = 0; i < 100; ++i)
    last = (last->next = std::make_unique<Node>()).get();
  Text leaf;
  Quoted quoted[100];
  for (int i = 0; i < 100; ++i)
    quoted[i].inner = i == 0 ? &leaf : &quoted[i - 1];
  std::printf("%d %zu\n", last->value, quoted[99].length());
}
