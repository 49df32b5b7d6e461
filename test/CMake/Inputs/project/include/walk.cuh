#pragma once
inline __device__ int walk(int n) { return n < 2 ? n : walk(n - 1) / DIVISOR - walk(n - 2); }
