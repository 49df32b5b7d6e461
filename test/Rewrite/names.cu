// Generated names avoid the user's names and macros, and the runtime works
// among macros that are named like its own words.
// RUN: %differential %s --stack=shared -- -DWord=1 -Dpopped=2
// RUN: FileCheck %s < %t.cu

#include "Inputs/trace.cuh"

__device__ int ur_stack = 3;
struct ur_Frame {
  int ur_operand;
};
enum { ur_Enter = 40, ur_Return };
#define ur_frames 17
#define ur_Resume1 )
#define ADD_HIDDEN(x) ((x) + ur_records)
__device__ int ur_records = 9;

// CHECK-LABEL: __device__ int taken(int ur_step, const int *ur_pins) {
// CHECK-NOT:     ur_Resume1{{[^_0-9]}}
// CHECK:       {{^}}}
__device__ int taken(int ur_step, const int *ur_pins) {
  ur_Frame ur_result = {ur_step + *ur_pins};
  if (ur_step == 0)
    goto ur_after_Enter;
  ur_result.ur_operand += mix(taken(ur_step - 1, &ur_result.ur_operand),
                              taken(ur_step / 2, ur_pins) + ur_stack);
ur_after_Enter:
  return ADD_HIDDEN(ur_result.ur_operand) + ur_Enter + ur_Return + ur_frames;
}

// The name is pasted together, so it is nowhere in the text.
#define PREFIXED(name) ur_##name
__device__ int pasted(int n) {
  return n == 0 ? PREFIXED(stack) : mix(pasted(n - 1), PREFIXED(stack) + n);
}

// Variables named like the parts of the generated code.
__device__ int parts(int n, const int &result) {
  int step = n, stack = 2 * n, frames = 3, frame = 4, operand = 5, pins = 6;
  const int &value = step;
  if (n > 0)
    stack += parts(n - 1, value + 1) * parts(0, pins);
  return (step + stack + frames + frame + operand + pins + value + result) % 1000;
}

// Argument-dependent lookup must not find these from inside the runtime.
namespace user {
struct Item {
  int value;
};
template <class... Any> __device__ void pack(Any &&...) = delete;
template <class... Any> __device__ void frame(Any &&...) = delete;
template <class... Any> __device__ void copy(Any &&...) = delete;
template <class... Any> __device__ void put(Any &&...) = delete;
template <class Any> __device__ void operator&(Any &&) = delete;
} // namespace user
__device__ int lookedUp(user::Item item, user::Item &total) {
  user::Item mine = {0};
  if (item.value > 0)
    lookedUp({item.value - 1}, mine);
  return total.value += mine.value + item.value;
}

#define Stack int
#define Local 5
#define Shared(x) x
#define Slot ;
#define pushFrame(x) 0
#define place() 0
#define initialize !
// CHECK-LABEL: __device__ int runtimeWords(
__device__ int runtimeWords(const int *above, int n) {
  int mine = *above + n;
  return n == 0 ? mine : mix(runtimeWords(&mine, n - 1), mine + n);
}

#define reset() 0
#define Entry 1
#define nextStep 2
#define runSteps 3
#define unused 4
#define push 5
#define pop 6
__device__ unsigned summed(unsigned n) {
  return n < 2 ? n : summed(n - 1) + summed(n - 2);
}
__device__ int down(int n);
__device__ int up(int n) { return n == 0 ? 1 : mix(down(n - 1), n); }
__device__ int down(int n) { return n == 0 ? 2 : mix(n, up(n - 1)); }

__device__ void test() {
  SHOW(summed(7));
  SHOW(up(5));
  Stack start = Shared(Local) + Word + popped Slot
  user::Item total = {0};
  SHOW(taken(3, &start));
  SHOW(pasted(3));
  SHOW(parts(3, 1));
  SHOW(lookedUp({4}, total));
  SHOW(runtimeWords(&start, 3));
}
