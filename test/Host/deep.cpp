// A host stack outgrows the native stack and the arena, and ends only with the heap.
// RUN: %unrecurse --host --strict --stack=shared %s -o %t.cpp 2>&1 | count 0
// RUN: not grep 'unrecurse::[S]hared' %t.cpp
// RUN: %cxx -O1 -pthread -fsanitize=address,undefined -fno-sanitize-recover=all -I%runtime %t.cpp -o %t
// RUN: %t | FileCheck %s
// RUN: not --crash %t limit 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: %cxx -O1 -pthread -I%runtime %t.cpp -o %t
// RUN: sh -c 'ulimit -v 262144; %t endless || true' 2>&1 | FileCheck %s --check-prefix=FULL

#include <cstdint>
#include <cstdio>
#include <thread>
#include <vector>

uint64_t chain(uint64_t n, uint64_t salt) {
  if (n == 0)
    return 0;
  uint64_t own = salt * salt;
  return (chain(n - 1, own + 1) + 1 + own) / 1 - own;
}

struct alignas(512) Link {
  const Link *above;
};
// Counts the links, which must be aligned and must not have moved.
long linked(const Link *above, int n) {
  Link own = {above};
  if (n != 0)
    return linked(&own, n - 1);
  long count = 0;
  for (const Link *link = &own; link; link = link->above)
    count += reinterpret_cast<uintptr_t>(link) % alignof(Link) == 0;
  return count;
}

long pong(long n);
long ping(long n) { return n == 0 ? 0 : (pong(n - 1) + 2 * n) / 1 - 2 * n + 1; }
long pong(long n) { return n == 0 ? 0 : (ping(n - 1) + n) / 1 - n + 1; }

// No program can tell that these statics now start before the loop.
long remembered(int n) {
  if (n < 2)
    return n;
  static std::vector<long> known(100, -1);
  static const int kNone = -1;
  return known[n] != kNone ? known[n] : known[n] = remembered(n - 1) + remembered(n - 2);
}

// unrecurse: max-depth=1000
int limited(int n) { return n == 0 ? 0 : (limited(n - 1) + n) / 1 - n + 1; }

int main(int count, char **arguments) {
  // LIMIT: unrecurse: stack overflow in 'limited' at depth 1001: max-depth is passed
  // FULL: unrecurse: stack overflow in 'chain' at depth {{[0-9]+}}: the heap is full
  if (count > 1)
    return arguments[1][0] == 'l' ? limited(1002) : int(chain(uint64_t(-1), 3));

  uint64_t elsewhere = 0;
  std::thread other([&] { elsewhere = chain(1000000, 5); });
  // CHECK: 10000000 100001 3000000 1000
  std::printf("%ld %ld %ld %d\n", long(chain(10000000, 3)), linked(nullptr, 100000), ping(3000000),
              limited(1000));
  // CHECK-NEXT: 1548008755920
  std::printf("%ld\n", remembered(60));
  other.join();
  // CHECK-NEXT: 1000000
  std::printf("%ld\n", long(elsewhere));
}
