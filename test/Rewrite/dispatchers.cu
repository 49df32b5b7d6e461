// A dispatcher keeps its text. It is given a function object that only notes the call.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

// A tagged pointer, whose generic lambda returns a call.
// CHECK-LABEL: decltype(auto) pick(F &&f, const void *p, int tag) {
// CHECK-NEXT:    if (tag == 0)
template <class First, class... Rest, class F>
__device__ decltype(auto) pick(F &&f, const void *p, int tag) {
  if (tag == 0)
    return f(static_cast<const First *>(p));
  if constexpr (sizeof...(Rest) == 0)
    return f(static_cast<const First *>(p));
  else
    return pick<Rest...>(f, p, tag - 1);
}
struct Flat;
struct Mix;
struct Scale;
struct Handle {
  template <class F> __device__ int dispatch(F f) const {
    return pick<Flat, Mix, Scale>(f, p, trace('t', tag));
  }
  __device__ int value(int u, const Noisy &noisy) const;
  const void *p;
  int tag;
};
struct Flat {
  __device__ int value(const int &u, const Noisy &) const { return v + u; }
  int v;
};
struct Mix {
  __device__ int value(int u, const Noisy &noisy) const {
    return mix(a.value(u, noisy), b.value(u + 1, noisy));
  }
  Handle a, b;
};
struct Scale {
  __device__ int value(const int &u, const Noisy &noisy, int by = 3) const {
    Noisy own(noisy.get() + 1);
    return inner.value(u, own) * by + u;
  }
  Handle inner;
};
// CHECK-LABEL: int Handle::value(int u, const Noisy &noisy) const {
// CHECK:         if constexpr (unrecurse::Is<unrecurse::Types<decltype(q)>, unrecurse::Types<const ::Mix *>>::kValue) {
__device__ int Handle::value(int u, const Noisy &noisy) const {
  auto call = [&](auto q) { return q->value(u * 2, noisy); };
  return dispatch(call);
}

// A functor with a template for each type, as a column's element type picks it.
enum class Kind { kInt, kList, kPair };
struct List {};
struct Pair {};
struct Column {
  Kind kind;
  int data;
  const Column *children;
};
template <class F, class... Ts>
__device__ decltype(auto) byKind(Kind kind, F f, Ts &&...arguments) {
  switch (kind) {
  case Kind::kList:
    return f.template operator()<List>(static_cast<Ts &&>(arguments)...);
  case Kind::kPair:
    return f.template operator()<Pair>(static_cast<Ts &&>(arguments)...);
  default:
    return f.template operator()<int>(static_cast<Ts &&>(arguments)...);
  }
}
// CHECK-LABEL: struct Hasher {
// CHECK:         unrecurse::relay<
struct Hasher {
  template <class T> __device__ int operator()(const Column &column, int row) {
    seed += 1;
    if constexpr (sizeof(T) == sizeof(int)) {
      return mix(column.data + row, seed);
    } else {
      int hash = seed;
      for (int i = 0; i < column.data; ++i)
        hash = mix(hash, byKind(column.children[i].kind, *this, column.children[i], row + i));
      return hash + seed;
    }
  }
  int seed;
};
struct Printer {
  template <class T> __device__ void operator()(const Column &column) const {
    trace('p', column.data);
    if constexpr (sizeof(T) != sizeof(int))
      byKind(column.children->kind, Printer{}, *column.children);
  }
};

// The copy is made before the later arguments, and lasts through a condition's call.
struct Stepper {
  template <class T> __device__ int operator()(int n, int by) {
    if (n > 0 &&
        byKind(Kind(n % 3), *this, n - 1, ++seen + byKind(Kind::kPair, *this, n - 2, by)) % 2)
      trace('s', seen);
    return mix(seen, by + sizeof(T));
  }
  int seen;
};

// Plain lambdas may do anything, as their bodies become part of the loop.
struct Sum;
struct Negate;
struct Term {
  int tag, number;
  const Sum *sum;
  const Negate *negate;
};
struct Sum {
  Term left, right;
};
struct Negate {
  Term inner;
};
template <class... Fs> struct Overloaded : Fs... {
  using Fs::operator()...;
};
template <class... Fs> Overloaded(Fs...) -> Overloaded<Fs...>;
template <class F> __device__ int visit(const F &f, const Term &term) {
  return term.tag == 0   ? f(term.number)
         : term.tag == 1 ? f(*term.sum)
                         : f(*term.negate, term.number + 1);
}
// CHECK-LABEL: int evaluate(const Term &term, int &visits) {
// CHECK:         [&](const ::Sum & ur_sum1) -> int { return ur_handover.put(ur_sum1); }
__device__ int evaluate(const Term &term, int &visits) {
  int before = visits++;
  return before +
         visit(Overloaded{[](int number) { return number; },
                          [&](const Sum &sum) {
                            Noisy noisy(before);
                            return mix(evaluate(sum.left, visits), evaluate(sum.right, visits));
                          },
                          [before, &visits](const Negate &negate, const int &by) {
                            return -evaluate(negate.inner, visits) * by + before;
                          }},
               term);
}

// One function that calls itself, by way of a lambda that copies.
template <class F> __device__ void either(bool first, F f) {
  if (first)
    f(1);
  else
    f(2L);
}
__device__ void countDown(int n, int *sum) {
  *sum = mix(*sum, n);
  if (n > 0)
    either(n % 3, [=](auto step) { countDown(n - int(step), sum); });
  *sum += n;
}

// The lambda's copy is made before the dispatcher changes the variable.
struct Cursor {
  template <class F> __device__ int next(F f) { return ++at % 2 ? f(1) : f(2L); }
  int at;
};
__device__ int advance(Cursor cursor, int n) {
  trace('a', cursor.at);
  return n ? 1 + cursor.next([=](auto) { return advance(cursor, n - 1); }) : 0;
}

__device__ void test() {
  SHOW(advance({0}, 3));
  const Flat flat = {5};
  const Mix inner = {{&flat, 0}, {&flat, 0}};
  const Scale scale = {{&inner, 1}};
  const Mix top = {{&scale, 2}, {&inner, 1}};
  SHOW(Handle{&top, 1}.value(1, Noisy(1)));

  const Column leaves[] = {{Kind::kInt, 3, nullptr}, {Kind::kInt, 4, nullptr}};
  const Column middle[] = {{Kind::kPair, 2, leaves}, {Kind::kList, 1, leaves}};
  const Column root = {Kind::kList, 2, middle};
  SHOW(byKind(root.kind, Hasher{7}, root, 0));
  byKind(root.kind, Printer{}, root);
  SHOW(byKind(root.kind, Stepper{1}, 5, 2));

  const Term two = {0, 2, nullptr, nullptr};
  const Negate negate = {two};
  const Sum sum = {{2, 4, nullptr, &negate}, two}, outer = {{1, 0, &sum, nullptr}, two};
  int visits = 0;
  SHOW(evaluate({1, 0, &outer, nullptr}, visits));
  countDown(20, &visits);
  SHOW(visits);
}
