// A cycle is left if the loop cannot imitate code that the text does not spell
// out.
// RUN: %unrecurse %s -- -std=c++20 2>&1 > /dev/null \
// RUN:   | FileCheck %s --implicit-check-not=warning:

__device__ int ticket;

struct Pooled {
  static __device__ void *operator new(size_t);
  Pooled *next;
};
// CHECK: warning: {{.*}} this 'operator new' runs before
__device__ Pooled *list(int n) { return n ? new Pooled{list(n - 1)} : nullptr; }

struct Stamped {
  int stamp = ++ticket;
  int value;
};
// CHECK: warning: {{.*}} a member that this list leaves out
__device__ int stamps(int n) { return n ? Stamped{.value = stamps(n - 1)}.stamp : 0; }

struct Greedy {
  template <class T> __device__ Greedy(T &other) : value(other.value + 1) {}
  int value;
};
// CHECK: warning: {{.*}} a constructor template copies this
__device__ int copies(Greedy greedy, int n) { return n ? copies(greedy, n - 1) : greedy.value; }

struct Counter {
  mutable int count;
};
__device__ int counts(int n) {
  // CHECK: warning: {{.*}} 'counter' is needed after a
  constexpr Counter counter = {0};
  int inner = counter.count++ < n ? counts(n - 1) : 0;
  return inner - counter.count;
}

__device__ int *kept;
__device__ int deduces(int n) {
  int own = n;
  kept = &own;
  int inner = n ? deduces(n - 1) : 0;
  // CHECK: warning: {{.*}} 'decltype' is applied to 'own'
  decltype(auto) copy = own;
  ++copy;
  return inner - own;
}

// CHECK: warning: {{.*}} its body asks for the function's name
__device__ int initial(const char *name = __builtin_FUNCTION());
__device__ int odd(int n);
__device__ int even(int n) { return n ? odd(n - 1) : initial(); }
__device__ int odd(int n) { return n ? even(n - 1) : 0; }

struct Closing {
  __device__ ~Closing();
};
__device__ int closes(const Closing &closing = Closing());
// CHECK: warning: 'defaults' {{.*}} destroyed after a recursive call
__device__ int defaults(int n) { return n ? closes() - defaults(n - 1) : 0; }

struct Stamps {
  Stamped stamps[2];
  int last;
};
// CHECK: warning: 'array' {{.*}} this braced list is in use
__device__ int array(int n) { return n ? Stamps{{}, array(n - 1)}.last : 0; }

struct Proxy {
  __device__ operator int &() const;
};
__device__ int add(int &to, int n);
// CHECK: warning: 'refers' {{.*}} this operand is converted
__device__ int refers(const Proxy &proxy, int n) {
  return n ? add(proxy, refers(proxy, n - 1)) : 0;
}

// clang-format off
// CHECK: warning: 'digraph' {{.*}} its body opens with a digraph
__device__ int digraph(int n) <% return n ? -digraph(n - 1) : 1; %>
// clang-format on

struct Eager {
  __device__ bool operator&&(bool) const;
};
// CHECK: warning: {{.*}} overloaded in only some instantiations
template <class T> __device__ constexpr bool both(T left, int n) {
  return left && both(left, n - 1);
}
__device__ bool bothKinds() { return both(Eager(), 1) && both(false, 1); }

struct Reopening : Closing {};
// CHECK: warning: 'sliced' {{.*}} a default argument makes a temporary
__device__ int sliced(int n, const Closing &closing = Reopening()) { return n ? sliced(n - 1) : 0; }

enum { kFirst };
__device__ int takes(decltype(kFirst) which, int n);
// CHECK: warning: {{.*}} this call needs the type '{{.*}}unnamed
__device__ int gives(int n) { return n ? takes(kFirst, n - 1) : 0; }
__device__ int takes(decltype(kFirst) which, int n) { return gives(n) - which; }
