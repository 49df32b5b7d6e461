// Each line that raises the stack limit is told whether it can go.
// DEFINE: %{remarks} = %unrecurse --stack=local -o %t.cu %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=remark: --check-prefix

// RUN: %{remarks} -- -DLIMIT=8192 -DGROWS 2>&1 | %{check} SIZES
// SIZES: stack-limit.cu:[[#LINE:]]:11: remark: this limit, which reserves 8 KiB for every thread that the GPU can hold, gives 'f' a local stack of {{7\.[0-9]|8}} KiB. It can go, {{.*}} run unrecurse again. {{.*}} -DUNRECURSE_ARENA_BYTES=N or a call of unrecurse::setArena(bytes)
// SIZES-NEXT: [[#LINE]] | CHECKED(cudaDeviceSetLimit(cudaLimitStackSize, LIMIT));

// RUN: %{remarks} -- -DLIMIT=bytes -DGROWS 2>&1 | %{check} UNKNOWN
// UNKNOWN: remark: this limit, which reserves memory {{.*}}, can go, {{.*}} deep calls of 'f' use the arena instead; {{.*}} name it with --stack-limit

// A global stack would make no use of the limit.
// RUN: %unrecurse --stack=global -o %t.cu %s -- -DLIMIT=bytes -DGROWS 2>&1 | %{check} GLOBAL
// GLOBAL: remark: {{.*}} can go, {{.*}} deep calls of 'f' use the arena instead; {{.*}} unrecurse::setArena(bytes){{$}}

// RUN: %{remarks} -- -DLIMIT=8192 -DTAIL 2>&1 | %{check} FREE
// FREE: remark: {{.*}} can go, unless another file needs it: no stack here depends on it

// RUN: %{remarks} -- -DLIMIT=8192 -DGROWS -DSKIPPED 2>&1 | %{check} STAYS
// STAYS: remark: {{.*}} must stay while 'kept' is left recursive

// RUN: %{remarks} -- -DLIMIT=8192 -DTAIL -DINDIRECT 2>&1 | %{check} DOUBT
// DOUBT: remark: {{.*}} may have to stay, as kernel 'indirect' makes indirect calls

// RUN: %{remarks} -- -DLIMIT=8192 2>&1 | %{check} ELSEWHERE
// ELSEWHERE: remark: {{.*}} is not needed by recursion in this file; {{.*}} --stack-limit=8192

// RUN: %{remarks} -- -DLIMIT=1024 -DGROWS 2>&1 | count 0

#if defined(GROWS)
__device__ int f(int n) { return n < 2 ? n : f(n - 1) / 2 - f(n - 2); }
#elif defined(TAIL)
__device__ int f(int n) { return n < 2 ? n : f(n / 3); }
#else
__device__ int f(int n) { return n; }
#endif

#ifdef SKIPPED
// unrecurse: skip
__device__ int kept(int n) { return n < 2 ? n : kept(n - 1) / 2; }
#endif
#ifdef INDIRECT
__global__ void indirect(void (*call)()) { call(); }
#endif

__global__ void kernel(int *p) { *p = f(*p); }

#define CHECKED(call) (void)(call)

void launch(int *p, size_t bytes) {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes);
  CHECKED(cudaDeviceSetLimit(cudaLimitStackSize, LIMIT));
  kernel<<<1, 64>>>(p);
}
