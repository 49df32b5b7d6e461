// Flags that do not bear on parsing are dropped, along with their values.

// RUN: %nvcc --help | %python %S/Inputs/every_nvcc_flag.py > %t.rsp
// RUN: %unrecurse --check %s -- --options-file %t.rsp 2>&1 | count 0

// A command as CMake writes it. Nothing that it names is written.
// RUN: rm -f %t.o %t.d
// RUN: %unrecurse --check %s -- nvcc -forward-unknown-to-host-compiler -DALL_SEEN \
// RUN:   -O3 -t4 -m64 -lcuda -L/lib -fno-such-flag -Xptxas -v -Xfatbin -compress-all \
// RUN:   -Xcudafe --diag_suppress=177 -ccbin=g++ -arch=native -MD -MT %t.o -MF %t.d \
// RUN:   -x cu -c %s -o %t.o 2>&1 | count 0
// RUN: not test -e %t.o
// RUN: not test -e %t.d

// A command for Clang.
// RUN: %unrecurse --check %s -- -DALL_SEEN -Wall -Werror -O2 -fPIC -march=native \
// RUN:   -Xclang -no-such-flag -mllvm -no-such-flag --cuda-host-only -fgpu-rdc \
// RUN:   -pthread -c 2>&1 | count 0

static_assert(ALL_SEEN, "");
static int unusedButNoWarning;
