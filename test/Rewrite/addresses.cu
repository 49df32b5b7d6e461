// An object whose address is handed down stays where it is, and each call has
// its own.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

struct Link {
  const Link *up;
  int value;
};
__device__ int sumOf(const Link *link) {
  int sum = 0;
  for (; link; link = link->up)
    sum = mix(sum, link->value);
  return sum;
}

// CHECK-LABEL: __device__ int chain(const Link *up, int n) {
// CHECK:         unrecurse::Pinned<
// CHECK:       {{^}}}
__device__ int chain(const Link *up, int n) {
  Link link = {up, n};
  if (n == 0)
    return sumOf(&link);
  return chain(&link, n - 1);
}

__device__ void ofParameter(int *out, int n) {
  if (n > 0) {
    ofParameter(&n, n - 1);
    *out += trace('n', n);
  }
  ++*out;
}

__device__ int ofStructParameter(Link link, int n) {
  if (n == 0)
    return sumOf(&link);
  return ofStructParameter(Link{&link, n}, n - 1);
}

// The parameter is passed on unchanged, yet each call has its own copy.
__device__ int ofUnchangedParameter(int same, const int *above, int n) {
  if (n == 0)
    return above == &same;
  return ofUnchangedParameter(same, &same, n - 1);
}

__device__ void ofMember(int *out, int n) {
  Link link = {nullptr, n};
  if (n > 0)
    ofMember(&link.value, n - 1);
  *out = mix(*out, link.value);
}

__device__ int decayed(const int *above, int n) {
  int board[2][3] = {{above[0] + 1, above[1] * 2, n}, {n, above[2], 1}};
  if (n == 0)
    return mix(board[0][0], board[0][1]);
  return mix(decayed(board[0], n - 1), decayed(board[1] + 0, n - 1));
}

__device__ int *parked;
__device__ void park(int &value) { parked = &value; }
__device__ int throughGlobal(int n) {
  int mine = n;
  if (parked)
    *parked += 10;
  park(mine);
  if (n > 0)
    throughGlobal(n - 1);
  parked = nullptr;
  return trace('m', mine);
}

// The pointer is saved, so what it points at must not move.
__device__ int ownPointer(int n) {
  int a = n, b = 2 * n;
  int *p = n & 1 ? &a : &b;
  if (n > 0)
    *p += ownPointer(n - 1);
  return mix(a, b);
}

// Trivially copyable, yet it cannot be moved.
struct SmallBuffer {
  __device__ SmallBuffer() : end(items) {}
  __device__ void add(int item) { *end++ = item; }
  int items[2], *end;
};
__device__ int pointsIntoItself(int n) {
  SmallBuffer buffer;
  buffer.add(n);
  buffer.add(n > 0 ? pointsIntoItself(n - 1) : 0);
  return mix(buffer.items[0], buffer.items[1]) + int(buffer.end - buffer.items);
}

struct Cell {
  __device__ int *data() { return &value; }
  __device__ operator int *() { return &value; }
  int value;
};
__device__ void throughMemberFunction(int *a, int *b, int n) {
  Cell first = {n}, second = {-n};
  if (n > 0)
    throughMemberFunction(first.data(), second, n - 1);
  *a += first.value;
  *b += second.value * 2;
}

__device__ int throughInteger(unsigned long long above, int n) {
  int mine = n + *reinterpret_cast<int *>(above);
  return n == 0 ? mine : throughInteger(reinterpret_cast<unsigned long long>(&mine), n - 1);
}

// The address is taken in one round of the loop and used in the next.
__device__ int laterRound(int n) {
  int value = 0, sum = 0, *p = nullptr;
  for (int i = 0; i < 3 && n > 0; ++i) {
    value = i + n;
    sum += laterRound(n - 1);
    if (p)
      sum = mix(sum, *p);
    p = &value;
  }
  return sum;
}

// The object is dead at the call, but outlives the step that declares it.
__device__ int betweenCalls(int n) {
  const int *p;
  int sum = n > 0 ? betweenCalls(n - 1) : 0;
  {
    int value = sum + 1;
    p = &value;
    if (n & 1)
      goto skip;
    sum += 5;
  skip:
    sum += *p;
  }
  return n > 1 ? mix(sum, betweenCalls(n - 2)) : sum;
}

__device__ int capturedByReference(int n) {
  int count = n;
  auto bump = [&count](int by) { count += by; };
  auto add = [n](int x) { return x + n; };
  if (n > 0)
    bump(capturedByReference(n - 1));
  return add(count);
}

// The address of one member reaches its neighbours.
struct Point {
  int x, y, z;
};
__device__ int third(const int *first) { return first[2]; }
__device__ int pastMember(Point point, Point other, int n) {
  if (n == 0)
    return 1;
  int inner = pastMember({point.y + 1, point.z * 2, n}, {n, other.z, n * 3}, n - 1);
  return mix(inner, (&point.x)[n % 3]) + third(&other.x);
}

// One temporary is kept, which splits the expression. An address that was
// computed before the split must stay good.
__device__ int &asLvalue(int &&x) { return x; }
__device__ int readAndKeep(const int *read, const int *kept) {
  const int *volatile again = nullptr;
  again = kept;
  return mix(*read, *again);
}
__device__ const int *keptAddress(const int &x) {
  readAndKeep(&x, &x);
  return &x;
}
// CHECK-LABEL: __device__ int besideKept(int n) {
// CHECK-NOT:     = asLvalue(n + 1);
// CHECK:       {{^}}}
__device__ int besideKept(int n) {
  if (n == 0)
    return 1;
  int sum = besideKept(n - 1) + readAndKeep(&asLvalue(n + 1), &asLvalue(n + 2));
  sum += besideKept(n - 1) + *(n % 2 ? &asLvalue(n * 3) : keptAddress(n * 5));
  return sum + besideKept(readAndKeep(&asLvalue(n * 7), &asLvalue(n + 4)) ? n - 1 : 0);
}

__device__ void test() {
  int a = 1, b = 2, row[3] = {1, 2, 3};
  SHOW(chain(nullptr, 5));
  SHOW(ofParameter(&a, 4), a);
  SHOW(ofStructParameter({nullptr, 9}, 4));
  SHOW(ofUnchangedParameter(1, nullptr, 2));
  SHOW(ofMember(&a, 4), a);
  SHOW(decayed(row, 3));
  SHOW(throughGlobal(3));
  SHOW(ownPointer(4));
  SHOW(pointsIntoItself(4));
  SHOW(throughMemberFunction(&a, &b, 3), mix(a, b));
  SHOW(throughInteger(reinterpret_cast<unsigned long long>(&b), 4));
  SHOW(laterRound(3));
  SHOW(betweenCalls(4));
  SHOW(pastMember({1, 2, 3}, {4, 5, 6}, 5));
  SHOW(capturedByReference(4));
  SHOW(besideKept(3));
}
