// Every device function that the toolkit declares can be called.
// RUN: echo > %t.empty.cu
// RUN: %nvcc --list-gpu-code | sort -V | tail -1 | sed s/^/-arch=/ > %t.rsp
// RUN: %nvcc -optf %t.rsp -E %t.empty.cu \
// RUN:   | %python %S/Inputs/every_intrinsic.py > %t.every.cu
// RUN: %unrecurse --check %t.every.cu -- -optf %t.rsp 2>&1 | count 0

// They may stand in a cycle, as may what nvcc has built in or includes unasked.
// RUN: %unrecurse --strict %s -o %t.cu -- -optf %t.rsp --extended-lambda 2>&1 \
// RUN:   | count 0
// RUN: %nvcc -optf %t.rsp --extended-lambda -I%runtime -ptx %t.cu -o %t.ptx
// RUN: %python %support/ptx_calls.py %t.ptx

__device__ int walk(int *t, float2 *x, int n) {
  assert(t);
  if (n >= 0)
    return walk(t, x, t[2 * n]) * 3 + walk(t, x, t[2 * n + 1]);
  __stcg(t, *new int(std::move(n)));
  atomicAdd(x, *x);
#ifdef __CUDACC_DEVICE_ATOMIC_BUILTINS__
  x->x = __tanhf(__fadd2_rn(*x, *x).y);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  n = __nv_atomic_fetch_add(t, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
#endif
  return __viaddmax_s32(n, 1, 2);
}

static_assert(!__nv_is_extended_device_lambda_closure_type(float2), "");

__global__ void kernel(int *t, float2 *x) { *t = walk(t, x, *t); }
