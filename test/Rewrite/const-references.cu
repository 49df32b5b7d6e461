// A `const T &` may travel by value only where nothing can tell.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"
#include <utility>

struct Vec {
  int x, y;
};
__device__ Vec operator+(const Vec &a, const Vec &b) { return {mix(a.x, b.y), a.y + b.x}; }
__device__ int global, cells[6] = {3, 1, 4, 1, 5, 9};

// CHECK-LABEL: __device__ int copied(const Vec &v, int n) {
// CHECK-NOT:     Pinned
// CHECK:       {{^}}}
__device__ int copied(const Vec &v, int n) {
  return n == 0 ? v.x : mix(copied(v + Vec{1, n}, n - 1), v.y);
}

// In each of these, the outermost call's argument changes while it runs.
__device__ void bump() { ++global; }
__device__ int writtenByCallee(const int &value, int n) {
  bump();
  return n == 0 ? value : mix(writtenByCallee(value + 1, n - 1), value);
}

struct Bumps {
  __device__ ~Bumps() { ++global; }
};
__device__ int writtenByDestructor(const int &value, int n) {
  {
    Bumps bumps;
  }
  return n == 0 ? value : mix(writtenByDestructor(value + 1, n - 1), value);
}

__device__ int writtenByParameter(const int &value, int &same, int n) {
  int own = n;
  same += 5;
  return n == 0 ? value : mix(writtenByParameter(own, own, n - 1), value + own);
}

__device__ int castAway(const int &value, int n) {
  int own = n;
  ++const_cast<int &>(value);
  if (n > 0)
    castAway(own, n - 1);
  return mix(value, own);
}

struct Cache {
  __device__ int hit() const { return ++hits; }
  mutable int hits;
};
__device__ int isMutable(const Cache &cache, int n) {
  Cache own = {n};
  cache.hit();
  if (n > 0)
    isMutable(own, n - 1);
  return mix(cache.hits, own.hits);
}

__device__ const int &returned(const int &value, int n) {
  return n == 0 ? value : returned(cells[n], n - 1);
}

struct Shape {
  __device__ virtual int sides() const { return 0; }
};
struct Polygon : Shape {
  __device__ int sides() const override { return count; }
  int count = 3;
};
__device__ int polymorphic(const Shape &shape, int n) {
  Polygon polygon;
  polygon.count = n;
  return n == 0 ? shape.sides() : mix(polymorphic(polygon, n - 1), shape.sides());
}

struct Extended : Vec {
  int z;
};
__device__ int castDown(const Vec &v, int n) {
  Extended extended = {{1, 2}, n};
  return n == 0 ? 1 : mix(castDown(extended, n - 1), static_cast<const Extended &>(v).z);
}

__device__ int neighbour(const int &first, int n) {
  int pair[2] = {n, 5 * n};
  return n == 0 ? (&first)[1] : mix(neighbour(*pair, n - 1), (&first)[1]);
}

// Code that the compiler adds writes it too.
struct Id {
  int value = global++;
};
__device__ int writtenByFiller(const int &value, int n) {
  Id ids[1] = {};
  return n == 0 ? value : mix(writtenByFiller(ids[0].value + 1, n - 1), value);
}

struct Ids {
  Id items[2];
};
__device__ int fillsInOrder(int n) {
  return n == 0 ? 0 : mix(Ids{{}}.items[1].value, fillsInOrder(n - 1));
}

struct Tuple {
  template <size_t kIndex> __device__ int get() const { return ++global; }
};
template <> struct std::tuple_size<Tuple> : std::integral_constant<size_t, 1> {};
template <> struct std::tuple_element<0, Tuple> {
  using type = int;
};
__device__ int unpack() {
  auto [only] = Tuple();
  return only;
}
__device__ int writtenByBinding(const int &value, int n) {
  unpack();
  return n == 0 ? value : mix(writtenByBinding(value + 1, n - 1), value);
}

struct Counter {
  __device__ int writtenByLambda(const int &value, int n) {
    [this] { ++count; }();
    return n == 0 ? value : mix(writtenByLambda(value + 1, n - 1), value);
  }
  int count;
};

// A reference may be bound past the end, if it is never read.
__device__ int unreadAtFirst(const int &value, int n) {
  return n == 0 ? 0 : mix(unreadAtFirst(value + 1, n - 1), value);
}
// CHECK-LABEL: __device__ int unreadLater(const int &value, int n) {
// CHECK:         auto &value = *ur_value;
// CHECK:       {{^}}}
__device__ int unreadLater(const int &value, int n) {
  Vec own[2] = {{1, n}, {2, n}};
  return n == 0 ? 0 : mix(unreadLater(own[n % 2].x, n - 1), value);
}

// Not every path reads it, but every caller passes an object.
// CHECK-LABEL: __device__ int givenObjects(const Vec &v, int n) {
// CHECK-NOT:     Pinned
// CHECK:       {{^}}}
__device__ int givenObjects(const Vec &v, int n) {
  return n == 0 ? 0 : mix(givenObjects(v + Vec{1, n}, n - 1), v.y);
}

// A caller passes an element, but every path reads it.
// CHECK-LABEL: __device__ int alwaysRead(const Vec &v, int n) {
// CHECK-NOT:     Pinned
// CHECK:       {{^}}}
__device__ int alwaysRead(const Vec &v, int n) {
  if (n == 0)
    return (v + v).x;
  return mix(alwaysRead(v + Vec{1, n}, n - 1), v.y);
}

// An inherited constructor passes its argument on with no text.
struct Doubler {
  __device__ explicit Doubler(int &value) { value *= 2; }
};
struct Heir : Doubler {
  using Doubler::Doubler;
};
__device__ int writtenByHeir(int same, int n) {
  if (n == 0)
    return same;
  Heir{same};
  int inner = writtenByHeir(same, n - 1);
  return mix(inner, same);
}

__device__ void test() {
  int number = 1;
  SHOW(copied({1, 2}, 4));
  SHOW(writtenByCallee(global, 3));
  SHOW(writtenByDestructor(global, 3));
  SHOW(writtenByParameter(number, number, 3));
  SHOW(castAway(number, 3));
  SHOW(isMutable({0}, 3));
  SHOW(&returned(number, 3) == cells + 1);
  SHOW(polymorphic(Polygon(), 3));
  SHOW(castDown(Extended{{1, 2}, 9}, 3));
  SHOW(neighbour(cells[1], 3));
  SHOW(writtenByFiller(global, 3));
  SHOW(fillsInOrder(3));
  SHOW(writtenByBinding(global, 3));
  Counter counter = {1};
  SHOW(counter.writtenByLambda(counter.count, 3));
  int four[4] = {1, 2, 3, 4}, *end = four + 4;
  SHOW(unreadAtFirst(*end, 0));
  SHOW(unreadLater(number, 3));
  Vec vectors[2] = {{1, 2}, {3, 4}};
  SHOW(givenObjects({1, 2}, 3));
  SHOW(alwaysRead(vectors[1], 3));
  SHOW(writtenByHeir(3, 3));
}
