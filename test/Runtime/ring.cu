// The ring in shared memory wraps, spills to local memory and the arena, and is
// refilled, at every phase. The stacks are used directly, so that their sizes do
// not depend on the planner.
// RUN: %cxx -x c++ -D__device__= -std=c++11 -Wall -Wextra -Wno-comment -Werror -I%runtime -I%support \
// RUN:   -fsanitize=address,undefined -fno-sanitize-recover=all %s -o %t.cpu
// RUN: %t.cpu | FileCheck %s
// RUN: %if gpu %{ %nvcc -arch=native -I%runtime -I%support %s -o %t.gpu && %t.gpu | FileCheck %s %}
// RUN: %if sanitize %{ compute-sanitizer --tool=memcheck --error-exitcode=1 %t.gpu %}
// RUN: %if sanitize %{ compute-sanitizer --tool=racecheck --error-exitcode=1 %t.gpu %}

// CHECK-NOT: wrong
// CHECK:     done
// CHECK-NOT: wrong

#define TEST_THREADS 128
#include "harness.cuh"
#include <unrecurse/stack.cuh>

using Frame = decltype(unrecurse::frame(0U, 0ULL));
const unsigned kFrameBytes = sizeof(Frame);
const unsigned kSlotBytes = TEST_THREADS * kFrameBytes;

// Odd depths have a shorter frame than even ones.
template <class Stack> __device__ void push(Stack &stack, unsigned depth) {
  unsigned mark = depth * 1000 + threadIdx.x;
  if (depth & 1)
    stack.pushFrame(mark);
  else
    stack.pushFrame(mark, mark * 0x100000001ULL);
}

template <class Stack> __device__ bool pop(Stack &stack, unsigned depth) {
  unsigned mark = 0;
  unsigned long long wide = 0;
  if (!stack.popFrame())
    return false;
  if (depth & 1)
    stack.readFrame(mark);
  else
    stack.readFrame(mark, wide);
  return mark == depth * 1000 + threadIdx.x && (depth & 1 || wide == mark * 0x100000001ULL);
}

// Goes up and down by pseudo-random amounts, mostly small.
template <class Storage> __device__ void wander(const char *name) {
  Storage storage;
  unrecurse::Stack<Storage> stack(storage, name);
  unsigned depth = 0, state = threadIdx.x;
  bool right = true;
  for (int round = 0; round <= 60; ++round) {
    state = state * 1664525 + 1013904223;
    unsigned target = round == 60 ? 0 : (state >> 16) % (round % 8 == 7 ? 90 : 13);
    while (depth < target)
      push(stack, depth++);
    while (depth > target)
      right &= pop(stack, --depth);
  }
  if (!right || stack.popFrame())
    printf("wrong: %s in thread %u\n", name, threadIdx.x);
}

template <unsigned kBytes, unsigned kBegin = 0, unsigned kEnd = kBytes>
using Ring = unrecurse::Shared<Frame, unrecurse::Area<0, kBytes, 1, kBegin, kEnd>, 3 * kFrameBytes>;

__device__ void test() {
  wander<unrecurse::Local<Frame, 3 * kFrameBytes>>("no ring");
  wander<Ring<kSlotBytes / 3>>("no slot");
  wander<Ring<kSlotBytes>>("one slot");
  wander<Ring<2 * kSlotBytes>>("two slots");
  wander<Ring<5 * kSlotBytes>>("five slots");
  wander<Ring<7 * kSlotBytes, 2 * kSlotBytes, 5 * kSlotBytes + 512>>("part of an area");
  if (threadIdx.x == 0)
    printf("done\n");
}
