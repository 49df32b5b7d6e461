#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

ANYWHERE inline int odd(int n);
ANYWHERE inline int even(int n) { return n == 0 ? 1 : odd(n - 1) / 2 - n; }
ANYWHERE inline int odd(int n) { return n == 0 ? 0 : even(n - 1) / 3 - n; }
