// In a CUDA file, --host adds the host's loops and leaves the device's plans alone.
// RUN: %differential %s --host
// RUN: FileCheck %s --implicit-check-not=UNRECURSE_ON_HOST < %t.cu
// RUN: %unrecurse --host --report %s | FileCheck %s --check-prefix=REPORT
// RUN: %unrecurse --report %s | FileCheck %s --check-prefix=DEVICE --implicit-check-not=Host:

#include <complex>
#include <stdio.h>
#include <string>
#include <vector>

// CHECK-LABEL: __host__ __device__ int both(int n) {
// CHECK:       unrecurse::WithHeap<unrecurse::Shared<
// REPORT:      both: rewritten
// REPORT:      stack: shared
// REPORT:      memory: [[#]] bytes shared per block
// REPORT-NEXT: host: [[#]] bytes of the thread's stack, then the heap
// DEVICE:      both: rewritten
// DEVICE:      stack: shared
__host__ __device__ int both(int n) { return n < 2 ? n : both(n - 1) / 2 - both(n - 2); }

// CHECK-LABEL: __device__ int deviceOnly(int n) {
// CHECK-NOT:   WithHeap
// REPORT:      deviceOnly: rewritten
// REPORT-NOT:  host:
__device__ int deviceOnly(int n) { return n < 2 ? n : deviceOnly(n - 1) / 3 - deviceOnly(n - 2); }

// CHECK-LABEL: int onHost(std::string path, std::vector<int> &seen) {
// CHECK:       unrecurse::WithHeap<unrecurse::Local<
// REPORT:      onHost: rewritten
// REPORT:      stack: local (it runs on the host)
// REPORT-NOT:  memory:
// REPORT:      host:
int onHost(std::string path, std::vector<int> &seen) {
  if (path.size() == 4)
    return both(int(seen.size()));
  std::vector<int> own = seen;
  seen.push_back(onHost(path + "l", own));
  return onHost(path + "r", seen) / 2 - int(own.size());
}

// REPORT: evenOnHost, oddOnHost: rewritten
int oddOnHost(int n);
int evenOnHost(int n) {
  std::string name(30, 'e');
  return n == 0 ? both(5) : oddOnHost(n - 1) / 2 + int(name.size());
}
int oddOnHost(int n) { return n == 0 ? 0 : evenOnHost(n - 1) / 3 + n; }

// nvcc rewrites the types of such variables before the host's compiler sees them.
// CHECK-LABEL: double halves(
// CHECK:       ResultOf<auto(unrecurse::Referent<Value> &item) -> decltype(item + 1)>
template <class Items> double halves(const Items &items, int n) {
  using Value = typename Items::value_type;
  const Value *at = &items[n];
  Value item = *at;
  auto above = item + 1;
  auto below = *at - 1;
  double rest = n == 0 ? 0 : halves(items, n - 1);
  return rest / 2 + above * below;
}

// The left operand is kept by reference.
template <class T> T twice(T x, int n) {
  T total = x * x;
  if (n != 0)
    total = total + twice(x + x, n - 1);
  return total;
}

// No call on the device can land here, so this gives `both` no unseen caller.
int viaHost(int n) { return both(n); }
int (*hostPointer)(int) = viaHost;

__global__ void kernel(int *out) { *out = both(9) + deviceOnly(7); }

int main() {
  std::vector<int> seen;
  printf("%d %d %d\n", onHost("", seen), evenOnHost(9), hostPointer(12));
  printf("%g\n", halves(std::vector<double>{0.5, 0.25}, 1));
  printf("%g %g\n", twice(1.0, 2), twice(std::complex<double>(1, 2), 2).imag());
  int result = 0, *out = &result;
#ifdef __CUDACC__
#define ONE_THREAD <<<1, 1>>>
  cudaMalloc(&out, sizeof result);
#else
#define ONE_THREAD
#endif
  kernel ONE_THREAD(out);
#ifdef __CUDACC__
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
#endif
  printf("%d\n", result);
}
