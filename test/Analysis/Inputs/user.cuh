__device__ inline int inHeader(int n) { return n < 2 ? n : inHeader(n - 1) / 2 - inHeader(n - 2); }
