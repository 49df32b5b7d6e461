// The loop puts objects of its own in place of functors, constructors and `delete`.
// Code that could tell is left as it is.
// RUN: %unrecurse %s -o %t.cu 2> %t.err
// RUN: cmp %s %t.cu
// RUN: FileCheck %s --implicit-check-not=warning: < %t.err

// A helper changes a copy.
namespace case0 {
// CHECK: warning: {{.*}}case0::{{.*}} left recursive: {{.*}}does more with its function object than call it
template <class F> __device__ bool probe(F f) { return f('x'); }
template <class F> __device__ int choose(int tag, F f) { return probe(f) && tag ? f(1) : f(2L); }
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose(count, *this) * 2;
  }
  __device__ int operator()(char) { return count++; }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case0

// The dispatcher keeps a copy.
namespace case1 {
// CHECK: warning: {{.*}}case1::{{.*}} left recursive: {{.*}}does more with its function object than call it
template <class F> __device__ int choose(int tag, F f) {
  F copy = f;
  f('x');
  return copy(tag);
}
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose(count, *this) * 2;
  }
  __device__ int operator()(char) { return count++; }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case1

// A trait may be specialised for the functor.
namespace case2 {
// CHECK: warning: {{.*}}case2::{{.*}} left recursive: {{.*}}does more with its function object than call it
template <class> constexpr int kStep = 1;
template <class F> __device__ int choose(int tag, F f) { return f(tag + kStep<F>); }
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose(count, *this) * 2;
  }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case2

// An overload for rvalues.
namespace case3 {
// CHECK: warning: {{.*}}case3::{{.*}} left recursive: {{.*}}does more with its function object than call it
template <class F> __device__ int choose(int tag, F f) {
  return tag ? static_cast<F &&>(f)('x', 0) : f(1);
}
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose(count, *this) * 2;
  }
  __device__ int operator()(char, int) && { return 0; }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case3

// An argument that cannot be forwarded.
namespace case4 {
// CHECK: warning: {{.*}}case4::{{.*}} left recursive: {{.*}}does more with its function object than call it
template <class F> __device__ int choose(int tag, F f) { return tag ? f(tag, 0) : f(1); }
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose(count, *this) * 2;
  }
  __device__ int operator()(int, int *) { return 0; }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case4

// A value as a template argument.
namespace case5 {
// CHECK: warning: {{.*}}case5::{{.*}} left recursive: {{.*}}does more with its function object than call it
template <class F> __device__ int choose(int tag, F f) {
  return tag ? f.template operator()<3>() : f(1);
}
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose(count, *this) * 2;
  }
  template <int kValue> __device__ int operator()() { return kValue; }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case5

// The type is written out.
namespace case6 {
// CHECK: warning: {{.*}}case6::{{.*}} left recursive: {{.*}}is told the type of its function object
template <class F> __device__ int choose(int tag, F f) { return f(tag); }
struct Counter {
  template <class T> __device__ int operator()(T step) {
    return (count += step) > 9 ? 0 : choose<Counter>(count, *this) * 2;
  }
  int count;
};
__device__ int start() { return Counter{0}(1); }
} // namespace case6

// Captures whose order shows.
namespace case7 {
// CHECK: warning: {{.*}}case7::{{.*}} left recursive: {{.*}}its captures have effects
template <class... Fs> struct Overloaded : Fs... {
  using Fs::operator()...;
};
template <class... Fs> Overloaded(Fs...) -> Overloaded<Fs...>;
template <class F> __device__ int choose(int tag, F f) { return tag ? f(1) : f(2L); }
__device__ int walk(int n) {
  return n < 1 ? 0
               : choose(n, Overloaded{[a = n--](long) { return a; },
                                      [b = n--](int) { return walk(b) + 1; }});
}
} // namespace case7

// A result that would become a reference.
namespace case8 {
// CHECK: warning: {{.*}}case8::{{.*}} left recursive: {{.*}}makes its result const
struct Link {
  const int value;
  const Link *next;
};
__device__ decltype(auto) first(const Link *link) {
  if (!link->next)
    return link->value;
  first(link->next);
  return link->value;
}
} // namespace case8

// A deallocation function behind a private base.
namespace case9 {
// CHECK: warning: {{.*}}case9::{{.*}} left recursive: {{.*}}frees its memory in a way
struct Pooled {
  static __device__ void operator delete(void *) {}
};
struct Node : private Pooled {
  __device__ ~Node() { delete next; }
  Node *next;
};
} // namespace case9

// A constructor that takes anything.
namespace case10 {
// CHECK: warning: {{.*}}case10::{{.*}} left recursive: {{.*}}has a constructor template
struct Node {
  template <class A, class B> __device__ Node(A &&, B &&) {}
  __device__ Node(const int &n) : depth(n) {
    if (int less = n - 1; n)
      next = new Node(less);
  }
  int depth = 0;
  Node *next = nullptr;
};
} // namespace case10

// A member that may not be aligned.
namespace case11 {
// CHECK: warning: {{.*}}case11::{{.*}} left recursive: {{.*}}is packed
struct __attribute__((packed)) Node {
  __device__ Node(int n) : next(n ? new Node(n - 1) : nullptr) {}
  char tag = 0;
  Node *next;
};
} // namespace case11

// Instantiations that differ in a parameter without a name.
namespace case12 {
// CHECK: warning: {{.*}}case12::{{.*}} left recursive: {{.*}}cannot test its template arguments
template <int kSide, class = void> __device__ int flip(int n) {
  static int calls;
  return n ? flip<1 - kSide>(n - 1) * 2 + ++calls : 0;
}
__device__ int start() { return flip<0, int>(4); }
} // namespace case12
