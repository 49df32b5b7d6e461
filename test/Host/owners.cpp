// A class that owns its own kind is given a destructor that needs little stack.
// RUN: %compare -pthread
// RUN: FileCheck %s < %t.cpp
// RUN: %unrecurse --host --check --report %t.cpp 2>&1 | FileCheck %s --check-prefix=AGAIN
// AGAIN: no recursion found

// A million levels overflow the native stack.
// RUN: %cxx -std=c++17 -pthread %s -o %t.native
// RUN: not --crash sh -c 'ulimit -s 8192; exec %t.native deep'
// RUN: sh -c 'ulimit -s 1024; %t.exe deep' | FileCheck %s --check-prefix=DEEP
// DEEP: done

#include <array>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

// CHECK:      struct List {
// CHECK-NEXT:   std::string name;
// CHECK-NEXT:   std::unique_ptr<List> next;
// CHECK-EMPTY:
// CHECK-NEXT:   List() = default;
// CHECK-NEXT:   List(List &&) = default;
// CHECK-NEXT:   List &operator=(List &&) = default;
// CHECK-NEXT:   ~List() { unrecurse::releaseLinks(next); }
// CHECK-NEXT: };
struct List {
  std::string name;
  std::unique_ptr<List> next;
};

// CHECK:      std::unique_ptr<Node> left, right;
// CHECK-EMPTY:
// CHECK-NEXT: {{^}}  public:
// CHECK:      {{^}}    ~Node() { unrecurse::releaseLinks(left, right); }
// CHECK-NEXT: {{^}}  };
template <class Key> class Tree {
  class Node {
    friend Tree;
    explicit Node(Key key) : key(key) {}
    Key key;
    std::unique_ptr<Node> left, right;
  };
  std::unique_ptr<Node> root;

public:
  // A spine with a leaf at each level, so that many links wait at once.
  void grow(Key key) {
    std::unique_ptr<Node> above(new Node(key));
    above->left.reset(new Node(key));
    above->right = std::move(root);
    root = std::move(above);
  }
};

// CHECK: ~Holder() { unrecurse::releaseLinks(plain, fixed, grid, queue, named, hashed); }
struct Holder {
  std::unique_ptr<Holder> plain[2][2];
  std::array<std::unique_ptr<Holder>, 2> fixed;
  std::vector<std::vector<std::unique_ptr<Holder>>> grid;
  std::deque<std::unique_ptr<Holder>> queue;
  std::map<std::string, std::unique_ptr<Holder>> named;
  std::unordered_map<int, std::vector<std::unique_ptr<Holder>>> hashed;

  std::unique_ptr<Holder> &slot(int kind) {
    switch (kind) {
    case 0:
      return plain[1][0];
    case 1:
      return fixed[1];
    case 2:
      return grid.emplace_back(3)[1];
    case 3:
      return queue.emplace_back();
    case 4:
      return named["key"];
    default:
      return hashed[7].emplace_back();
    }
  }
};

// CHECK:      ~Defaulted() noexcept { unrecurse::releaseLinks(next); }
// CHECK-NEXT: std::unique_ptr
struct Defaulted {
  ~Defaulted() noexcept = default;
  std::unique_ptr<Defaulted> next;
};

// CHECK: Apart::~Apart() { unrecurse::releaseLinks(next); }{{$}}
struct Apart {
  ~Apart();
  std::unique_ptr<Apart> next;
};
Apart::~Apart() = default;

// CHECK: ~Skip() { unrecurse::releaseLinks(forward); }
struct Skip {
  int key;
  std::vector<std::shared_ptr<Skip>> forward;
  std::weak_ptr<Skip> back;
};

// CHECK: ~Cons() { unrecurse::releaseLinks(tail); }
template <class T> struct Cons {
  Cons(T head, std::shared_ptr<const Cons> tail) : head(head), tail(std::move(tail)) {}
  T head;
  std::shared_ptr<const Cons> tail;
};

template <class Node> std::unique_ptr<Node> chain(int length) {
  std::unique_ptr<Node> head;
  for (int i = 0; i < length; ++i) {
    std::unique_ptr<Node> node(new Node());
    node->next = std::move(head);
    head = std::move(node);
  }
  return head;
}

template <class T>
std::shared_ptr<const Cons<T>> prepend(int count, std::shared_ptr<const Cons<T>> list) {
  for (int i = 0; i < count; ++i)
    list = std::make_shared<const Cons<T>>(T(), list);
  return list;
}

void sharedNodesSurvive(int length) {
  std::shared_ptr<Skip> head, second, middle;
  for (int i = 0; i < length; ++i) {
    auto node = std::make_shared<Skip>(Skip{i, {head, second}, {}});
    if (head)
      head->back = node;
    second = head;
    head = node;
    if (i == length / 2)
      middle = node;
  }
  head = second = nullptr;
  long left = 0;
  for (Skip *node = middle.get(); node; node = node->forward[0].get())
    left += 1 + !node->back.expired();
  printf("%ld %ld %d\n", left, middle.use_count(), middle->back.expired());
}

void ringsStay() {
  auto first = std::make_shared<Skip>(), last = first;
  for (int i = 0; i < 100; ++i)
    last = last->forward.emplace_back(new Skip());
  last->forward.push_back(first);
  std::weak_ptr<Skip> seen = first;
  first = last = nullptr;
  printf("%d", seen.expired());
  seen.lock()->forward.clear();
  printf(" %d\n", seen.expired());
}

int main(int count, char **) {
  int length = count > 1 ? 1000000 : 300, some = count > 1 ? 20000 : 300;
  auto head = chain<List>(length);
  head = std::move(head->next);
  *head = List(std::move(*head->next));
  head = nullptr;
  chain<Defaulted>(some);
  chain<Apart>(some);

  Tree<int> numbers;
  Tree<std::string> words;
  for (int i = 0; i < some; ++i) {
    numbers.grow(i);
    words.grow("a key that is too long to lie in the string");
  }

  for (int kind = 0; kind < 6; ++kind) {
    Holder root, *last = &root;
    for (int i = 0; i < some; ++i)
      last = (last->slot(kind) = std::make_unique<Holder>()).get();
  }

  sharedNodesSurvive(some);
  ringsStay();
  prepend<std::string>(some, nullptr);
  auto tail = prepend<int>(some, nullptr);
  std::thread other([some, list = tail]() mutable { prepend(some, std::move(list)); });
  prepend(some, std::move(tail));
  other.join();
  puts("done");
}
