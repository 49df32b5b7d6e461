__device__ inline int libraryCount(int n) { return n ? libraryCount(n - 1) + 1 : 0; }

template <class F> __device__ int apply(F function, int n) { return function(n); }

template <class F> __global__ void launchFor(F function) { function(); }
template <class F> void runOnDevice(F function) { launchFor<<<1, 32, 512>>>(function); }
