// Rewritten from original-2.cpp, with --host. Neither may change.
#include <unrecurse/stack.cuh>

#include <cstdio>
#include <memory>
#include <string>

struct Node {
  std::unique_ptr<Node> next;
  int value = 1;

  Node() = default;
  Node(Node &&) = default;
  Node &operator=(Node &&) = default;
  ~Node() { unrecurse::releaseLinks(next); }
};

struct Text {
  virtual size_t length() const { return 1; }
};
struct Quoted : Text {
  UNRECURSE_OUT_OF_LINE size_t length() const override {
    decltype(this) ur_this = this;
    size_t ur_result = {};
    enum { ur_Enter, ur_Return, ur_AfterCall } ur_step = ur_Enter;
    using ur_Frame = decltype(unrecurse::frame(ur_this));
    unrecurse::WithHeap<unrecurse::Local<ur_Frame, /*kLocalBytes=*/464>> ur_frames;
    unrecurse::Stack<decltype(ur_frames)> ur_stack(ur_frames, "Quoted::length");
    for (;;) {
      if (ur_step == ur_Enter) {
        const ::Text *ur_object = ur_this->inner;
        if (unrecurse::landsIn<::Quoted>(ur_object, unrecurse::ByClass())) {
          ur_stack.pushFrame(ur_this);
          ur_this = static_cast<decltype(this)>(ur_object);
        } else {
          ur_result = ur_object->length();
          ur_step = ur_AfterCall;
        }
      }
      if (ur_step == ur_Return) {
        if (!ur_stack.popFrame()) {
          return ur_result;
        }
        ur_stack.readFrame(ur_this);
        ur_step = ur_AfterCall;
      }
      if (ur_step == ur_AfterCall) {
        ur_result = ur_result * 2 % 1009 + ur_this->mark.size();
        ur_step = ur_Return;
      }
    }
  }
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
