// Device code is what a kernel reaches. The host runs the recursion beside it.
// REQUIRES: sycl
// RUN: not %sycl -fsyntax-only %s 2>&1 | grep 'cannot call a recursive function'
// RUN: grep -v '^//' %s > %t.cpp
// RUN: %unrecurse --strict --report %sycl -Wall -Wextra -Werror %t.cpp -o %t 2>&1 | FileCheck %s
// RUN: %t | grep -x '9 of 9 agree'

#include <cstdio>
#include <sycl/sycl.hpp>

// CHECK:      fib: rewritten
// CHECK:        stack: local (SYCL has only private memory for it; its depth is the default
// CHECK-NEXT:   max depth: 128
// CHECK:        0 arena
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

// CHECK:      halves: rewritten
// CHECK:        max depth: 5
// CHECK-NEXT:   proven:
int halves(int seed, int levels) {
  if (levels == 0)
    return seed % 7;
  return halves(seed * 3, levels - 1) * 2 - halves(seed + 1, levels - 1);
}

// A static function must stay in use, with no call that closes the cycle.
// CHECK: odd, even: rewritten
static int even(int n);
static int odd(int n) { return n ? even(n - 1) * 3 % 7 + n : 0; }
static int even(int n) { return n ? odd(n - 1) * 5 % 11 + n : 1; }

// CHECK: up, down: rewritten
template <class T> T down(T n);
template <class T> T up(T n) { return n < 1 ? n : down<T>(n - 1) * 2 + n; }
template <class T> T down(T n) { return n < 1 ? n : up<T>(n - 2) - n; }

// Its locals are built in place.
// CHECK: chain: rewritten
// CHECK:   pinned
struct Link {
  int value;
  const Link *older;
};
int chain(int n, const Link *older) {
  if (n == 0)
    return older && older->older ? older->value * older->older->value : 1;
  if (n % 2) {
    Link link = {n, older};
    return chain(n - 1, &link) + link.value;
  }
  Link other[2] = {{n, older}, {n + 1, other}};
  return chain(n - 1, other + 1) - 1;
}

// CHECK-NOT: onHost
int onHost(int n) { return n ? onHost(n - 1) * 3 % 17 + 1 : 0; }

// CHECK: Functor::operator(): rewritten
struct Functor {
  int *out;
  void operator()(sycl::id<1> item) const {
    if (item[0] % 4 != 3)
      (*this)(sycl::id<1>(item[0] + 1));
    if (item[0] == 3)
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*out)++;
  }
};

// The host's barrier is empty and its accessor is another class, but each level must wait here.
// CHECK: reduce: rewritten
void reduce(sycl::nd_item<1> item, sycl::local_accessor<int> cells, size_t width) {
  if (width == 64)
    return;
  reduce(item, cells, width * 2);
  sycl::group_barrier(item.get_group());
  if (size_t own = item.get_local_id(0); own < width)
    cells[own] += cells[own + width];
}

// CHECK: sides: rewritten
int sides(int n) {
#ifdef __SYCL_DEVICE_ONLY__
  return n ? sides(n - 1) * 2 % 9 + 1 : 0;
#else
  return n ? 1 + 2 * sides(n - 1) % 9 : 0;
#endif
}

// CHECK: (lambda)::operator(): rewritten
int viaLambda(int n) {
  auto walk = [](auto &self, int k) -> int {
    return k < 2 ? 1 : self(self, k - 1) - 2 * self(self, k / 2);
  };
  return walk(walk, n);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *out = sycl::malloc_shared<int>(9, queue), n = 11 + onHost(0);
  queue.fill(out, 0, 9);
  queue.single_task([=] {
    out[0] = fib(n);
    out[1] = halves(n, 5);
    out[2] = even(n);
    out[3] = up(n) + int(up(long(n)));
  });
  queue.parallel_for(1, [=](auto) {
    out[4] = chain(n, nullptr);
    out[5] = sides(n);
    out[6] = viaLambda(n);
  });
  queue.parallel_for(sycl::range<1>(8), Functor{out + 7});
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> cells(64, handler);
    handler.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      cells[item.get_local_id(0)] = int(item.get_local_id(0));
      reduce(item, cells, 1);
      if (item.get_local_id(0) == 0)
        out[8] = cells[0];
    });
  });
  queue.wait();

  const int expected[] = {fib(n),
                          halves(n, 5),
                          even(n),
                          up(n) + int(up(long(n))),
                          chain(n, nullptr),
                          sides(n),
                          viaLambda(n),
                          4,
                          63 * 64 / 2};
  int same = 0;
  for (int i = 0; i < 9; i++)
    same += out[i] == expected[i];
  printf("%d of 9 agree\n", same);
}
