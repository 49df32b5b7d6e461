// A virtual call stays in the loop when it lands in one of the cycle's functions.
// The ordinary call remains for other targets, so depth shows that the loop runs.
// RUN: %differential %s --std=c++11 --allow-recursion --strict
// RUN: FileCheck %s < %t.cu
// RUN: %unrecurse --disable-pass=native-entry %s -- -I%support | not grep 'The [o]utermost call,'
// RUN: %unrecurse --strict %s -- -I%support -rdc=true | grep -c findsPart

#include "Inputs/trace.cuh"
#include <new>

// Not on the device heap, where memcheck misjudges the bounds of such arrays.
template <class T, int kCount> __device__ T *many() {
  alignas(T) static char bytes[kCount][sizeof(T)];
  for (char *place : bytes)
    new (place) T;
  return reinterpret_cast<T *>(bytes);
}

namespace single {
struct Shape {
  __device__ virtual int hit(int x, int scale = 2) const = 0;
};
struct Ball : Shape {
  __device__ int hit(int x, int scale) const override { return x + scale; }
};
struct Named {
  long name = 5;
  __device__ virtual int id() const { return 1; }
};

// Shape is a secondary base, so its slot holds a thunk.
// CHECK-LABEL: struct Group : Named, Shape {
// CHECK:       if (unrecurse::landsIn<::single::Group>(ur_object, &::single::Shape::hit)) {
// CHECK:       ur_object->hit(x + 1)
struct Group : Named, Shape {
  const Shape *left, *right;
  __device__ int hit(int x, int scale) const override {
    return mix(left->hit(x + 1), right->hit(x, scale + 1)) + int(name);
  }
};
struct Pad {
  long pad[3] = {};
  __device__ virtual void other() {}
};
struct Inheriting : Pad, Group {};

__device__ void run() {
  Ball ball;
  Inheriting inheriting;
  inheriting.left = inheriting.right = &ball;
  Group *groups = many<Group, 300>();
  for (int i = 0; i < 300; ++i) {
    groups[i].left = i == 0 ? static_cast<const Shape *>(&inheriting) : &groups[i - 1];
    groups[i].right = &ball;
  }
  SHOW(groups[299].hit(1, 1));
}
} // namespace single

namespace several {
struct Shape {
  __device__ virtual bool hit(int x, int &record) const = 0;
  __device__ virtual bool hit(int) const { return false; }
};
struct Ball : Shape {
  using Shape::hit;
  __device__ bool hit(int x, int &record) const override {
    record = trace('b', x);
    return x % 3 != 0;
  }
};

// It would enter the loop for each item, so only a wrapper keeps its own body.
// CHECK-LABEL: struct List : Shape {
// CHECK:       if (unrecurse::findsPart<0, 1, 2>(ur_stack,
// CHECK:       ::runMachine(
struct List : Shape {
  using Shape::hit;
  const Shape *items[2];
  __device__ bool hit(int x, int &record) const override {
    bool any = false;
    for (const Shape *item : items) {
      int found = 0;
      if (item->hit(x++, found))
        any = true, record = mix(record, found);
    }
    return any;
  }
};
// CHECK-LABEL: struct Moved : Shape {
// CHECK:       return ur_hit::redirect<unrecurse::Apart<{{.*}}>, 0, 1, 2>(
struct Moved : Shape {
  using Shape::hit;
  const Shape *inner;
  int offset = 7;
  __device__ bool hit(int x, int &record) const override {
    return (*inner).hit(x - offset, record);
  }
};
// Overrides, and calls its base.
struct Tinted : List {
  using Shape::hit;
  __device__ bool hit(int x, int &record) const override {
    bool any = List::hit(x + 1, record);
    record *= 3;
    return any;
  }
};

__device__ void run() {
  Ball ball;
  Tinted tinted;
  tinted.items[0] = tinted.items[1] = &ball;
  Moved *moved = many<Moved, 200>();
  for (int i = 0; i < 200; ++i)
    moved[i].inner = i == 0 ? static_cast<const Shape *>(&tinted) : &moved[i - 1];
  // Ordinary calls between these two would overflow the native stack.
  List *lists = many<List, 200>();
  for (int i = 0; i < 200; ++i) {
    lists[i].items[0] = &ball;
    lists[i].items[1] = moved[i].inner;
    moved[i].inner = &lists[i];
  }
  List list;
  list.items[0] = &moved[199];
  list.items[1] = &tinted;
  int record = 1;
  SHOW(list.hit(2000, record));
  SHOW(record);
}
} // namespace several

namespace lone {
struct Shape {
  __device__ virtual int hit(int x) const { return x; }
};
// A wrapper sets up no stack until it nests, even if it is alone in its cycle.
// CHECK-LABEL: struct Scaled : Shape {
// CHECK:       // The outermost call
// CHECK-NEXT:  return mix(x, ur_hit::redirect<unrecurse::Apart<>, 0>({{.*}})(x + 1));
struct Scaled : Shape {
  __device__ int hit(int x) const override { return mix(x, inner->hit(x + 1)); }
  const Shape *inner;
};
__device__ void run() {
  Shape leaf;
  Scaled *scaled = many<Scaled, 200>();
  for (int i = 0; i < 200; ++i)
    scaled[i].inner = i == 0 ? &leaf : &scaled[i - 1];
  SHOW(scaled[0].hit(1));
  SHOW(scaled[199].hit(1));
}
} // namespace lone

namespace spellings {
struct Shape {
  __device__ virtual int tight(int x) const { return x; }
  __device__ virtual int counts(int x) const { return x; }
  __device__ virtual int moved(int x) & { return -x; }
  __device__ virtual int moved(int x) && { return x; }
};
struct Wrapper : Shape {
  using Shape::moved;
  // CHECK: return ur_tight::redirect<
  // clang-format off
  __device__ int tight(int x) const override { return(*inner).tight(x + 1) * 2; }
  // clang-format on
  // A second copy of this body would have a variable of its own.
  __device__ int counts(int x) const override {
#ifndef __CUDA_ARCH__
    {
      static int calls;
      x += ++calls;
    }
#endif
    return inner->counts(x) * 2;
  }
  // CHECK: unrecurse::rvalue(*ur_object).moved(
  __device__ int moved(int x) && override { return static_cast<Shape &&>(*inner).moved(x + 1) * 2; }
  Shape *inner;
};
__device__ void run() {
  Shape leaf;
  Wrapper low, high;
  low.inner = &leaf;
  high.inner = &low;
  SHOW(high.tight(1));
  SHOW(high.counts(1));
  SHOW(static_cast<Shape &&>(high).moved(1));
}
} // namespace spellings

namespace awkward {
struct Shape {
  __device__ virtual int hit(int x) const { return x; }
};
// No object of these two can be made just to read its vtable, so a subclass stands in.
// CHECK-LABEL: struct Abstract : Shape {
// CHECK:       struct ur_Prototype final : ::awkward::Abstract {
// CHECK-NEXT:    __device__ int weight(int) const noexcept override
struct Abstract : Shape {
  __device__ virtual int weight(int) const = 0;
  __device__ int hit(int x) const override { return mix(inner->hit(x + 1), weight(x)); }
  const Shape *inner;
};
struct Concrete : Abstract {
  __device__ int weight(int x) const override { return 2 * x; }
};
struct Unique : Shape {
  __device__ explicit Unique(const Shape *inner) : inner(inner) {}
  __device__ Unique(const Unique &) : inner(nullptr) { trace('!', 0); }
  __device__ int hit(int x) const override { return mix(x, inner->hit(x * 2)); }
  const Shape *inner;
};
__device__ void run() {
  Shape leaf;
  Unique first(&leaf);
  Concrete middle;
  middle.inner = &first;
  SHOW(Unique(&middle).hit(3));
}
} // namespace awkward

namespace hidden {
class Shape {
  __device__ virtual int measure(int x) const { return x; }

public:
  __device__ int size(int x) const { return measure(x + 1) * 2; }
};
// The base's function is private, so each class names its own.
// CHECK-LABEL: class Frame : public Shape {
// CHECK:       unrecurse::targetIn<::hidden::Frame>(&::hidden::Frame::measure)
class Frame : public Shape {
  __device__ int measure(int x) const override { return mix(x, inner->size(x)); }

public:
  const Shape *inner;
};
__device__ void run() {
  Shape leaf;
  Frame *frames = many<Frame, 200>();
  for (int i = 0; i < 200; ++i)
    frames[i].inner = i == 0 ? &leaf : &frames[i - 1];
  SHOW(frames[199].size(1));
}
} // namespace hidden

namespace generic {
template <class T> struct Shape {
  __device__ virtual T area(T scale) const { return scale; }
};
// CHECK-LABEL: template <class T> struct Pair : Shape<T> {
// CHECK:       unrecurse::findsPart<0, 1>(
template <class T> struct Pair : Shape<T> {
  __device__ T area(T scale) const override {
    return left->area(scale) / 2 + right->area(scale + 1);
  }
  const Shape<T> *left, *right;
};
template <class T> struct Scaled : Shape<T> {
  __device__ T area(T scale) const override { return inner->area(scale * 3) - scale; }
  const Shape<T> *inner;
};
template <class T> __device__ T measure() {
  Shape<T> leaf;
  Pair<T> low, high;
  Scaled<T> scaled;
  low.left = low.right = high.right = &leaf;
  scaled.inner = &low;
  high.left = &scaled;
  return high.area(3) * 4;
}

struct Base {
  __device__ virtual int count() const { return 1; }
};
// CHECK-LABEL: template <int kWidth> struct Wide : Base {
// CHECK:       unrecurse::landsIn<{{.*}}Wide<kWidth>>(
template <int kWidth> struct Wide : Base {
  __device__ int count() const override { return mix(child->count(), kWidth); }
  const Base *child;
};
__device__ void run() {
  SHOW(measure<int>() + measure<double>());
  Base leaf;
  Wide<4> low, high;
  low.child = &leaf;
  high.child = &low;
  SHOW(high.count());
}
} // namespace generic

__device__ void test() {
  lone::run();
  spellings::run();
  awkward::run();
  hidden::run();
  generic::run();
  single::run();
  several::run();
}
