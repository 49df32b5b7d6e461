// With its new destructor, a class is built, copied and moved as it was.
// RUN: %compare -std=c++11 -Wno-missing-field-initializers
// RUN: FileCheck %s < %t.cpp
// RUN: %compare -std=c++17 -Wno-missing-field-initializers

#include <atomic>
#include <cstdio>
#include <memory>
#include <type_traits>
#include <vector>

// CHECK:      struct Shared {
// CHECK:        Shared() = default;
// CHECK-NEXT:   Shared(const Shared &) = default;
// CHECK-NEXT:   Shared(Shared &&) = default;
// CHECK-NEXT:   Shared &operator=(const Shared &) = default;
// CHECK-NEXT:   Shared &operator=(Shared &&) = default;
// CHECK-NEXT:   ~Shared()
struct Shared { int key; std::shared_ptr<Shared> next; };
struct Unique { int key; std::unique_ptr<Unique> next; };
struct Wide { std::vector<std::unique_ptr<Wide>> next; };
struct Constant { const int key; std::shared_ptr<Constant> next; };
struct Bound { int &key; std::unique_ptr<Bound> next; };
struct Pinned { std::atomic<int> key; std::unique_ptr<Pinned> next; };

struct Key {
  explicit Key(int) {}
  Key(const Key &) {}
  Key &operator=(const Key &) { return *this; }
};
struct Keyed { Key key; std::unique_ptr<Keyed> next; };
struct Derived : Key { std::unique_ptr<Derived> next; };
struct Built { explicit Built(int) {} std::shared_ptr<Built> next; };

// It never had a move constructor.
// CHECK:      struct Copied {
// CHECK-NOT:    Copied &&
// CHECK:        ~Copied()
struct Copied {
  Copied(const Copied &) = default;
  std::shared_ptr<Copied> next;
};

template <class T> struct Generic { T key; std::unique_ptr<Generic> next; };

template <class T> void describe() {
  std::shared_ptr<T> usesTheDestructor(static_cast<T *>(nullptr));
  using namespace std;
  printf("%zu %d%d %d%d%d%d %d%d%d%d %d", sizeof(T), is_default_constructible<T>::value,
         is_nothrow_default_constructible<T>::value, is_copy_constructible<T>::value,
         is_nothrow_copy_constructible<T>::value, is_move_constructible<T>::value,
         is_nothrow_move_constructible<T>::value, is_copy_assignable<T>::value,
         is_nothrow_copy_assignable<T>::value, is_move_assignable<T>::value,
         is_nothrow_move_assignable<T>::value, is_nothrow_destructible<T>::value);
  printf(" %d\n", __is_aggregate(T));
}

template <class... Ts> void describeAll() {
  int each[] = {(describe<Ts>(), 0)...};
  (void)each;
}

int main() {
  describeAll<Shared, Unique, Wide, Constant, Bound, Pinned, Keyed, Derived, Built, Copied,
              Generic<int>, Generic<const int>, Generic<int &>, Generic<Key>>();

  Shared first = {1, std::make_shared<Shared>()}, copy = first, moved = std::move(first);
  printf("%d %ld %d\n", !first.next, copy.next.use_count(), moved.next->key);

  struct Local { int key; std::unique_ptr<Local> next; } local{2, nullptr};
  printf("%d\n", Local(std::move(local)).key);
}
