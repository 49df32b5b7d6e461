// A cycle's text says each thing once, and leaves sizes to the compiler.
// RUN: %differential %s
// RUN: FileCheck %s < %t.cu --implicit-check-not=runOn --implicit-check-not='for (;;)' \
// RUN:   --implicit-check-not=Words --implicit-check-not=Bytes\<

// So frames, records and arguments may be larger than the tool saw.
// RUN: %unrecurse --strict %s -o %t.cpp -- -I%support -DCOUNT=1
// DEFINE: %{cpu} = %cxx -I%support -I%runtime -D__device__= -D__host__= -D__global__= -x c++
// RUN: %{cpu} %s -o %t.old && %t.old > %t.expected
// RUN: %{cpu} %t.cpp -o %t.new && %t.new | diff %t.expected -

// RUN: not %{cpu} -std=c++11 -fsyntax-only %t.cpp 2>&1 | FileCheck %s --check-prefix=DIALECT
// DIALECT: rewrite the original again with -std=c++11

// Files that plan different stacks share nothing that the linker could mix up.
// RUN: %unrecurse --stack=local %s -o %t.local -- -I%support
// RUN: cat %t.cu %t.local | grep -Eo 'Cycle<0x[0-9a-f]+' | sort -u | count 2

#include "harness.cuh"

#ifndef COUNT
#define COUNT 9
#endif

struct Row {
  unsigned cells[COUNT];
};

__device__ Row next(Row row, unsigned step) {
  for (unsigned &cell : row.cells)
    cell = cell * 3 + step++;
  return row;
}

__device__ Row inner(const Row *above, Row row, int n);

// CHECK-LABEL: __device__ Row outer(
// CHECK:         ur_Cycle::runOn<
// CHECK:         auto ur_frame1 = unrecurse::frameOf(
// CHECK:         ur_stack.pushFrame(ur_Resume1, ur_frame1);
// CHECK:         ur_stack.readFrame(ur_step, ur_frame1);
__device__ Row outer(Row row, const unsigned &step, int n) {
  if (n <= 0)
    return row;
  Row own = next(row, step);
  Row found = inner(&own, row, n - 1);
  return next(found, n + step + next(row, 1).cells[COUNT - 1] + own.cells[0]);
}

// Its loop goes through a call, and `step` is only passed on.
// CHECK-LABEL: __device__ Row repeat(
// CHECK-NOT:     auto &step
// CHECK:         ur_outer::callPart(ur_stack, {{.*}}*ur_step{{[0-9]+}},
__device__ Row repeat(Row row, const unsigned &step, int n) {
  for (int i = 0; i < 1 + (n % 16 == 0); i++)
    row = outer(row, step, n);
  return row;
}

__device__ Row inner(const Row *above, Row row, int n) {
  return repeat(next(row, 2), above->cells[COUNT - 1], n);
}

__device__ void test() {
  for (int n = 0; n <= 40; n += 10)
    printf("%u\n", outer(Row{{1}}, 5, n).cells[COUNT - 1]);
}
