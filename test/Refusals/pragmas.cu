// A pragma or a macro that depends on its position, and cannot keep it.
// RUN: %unrecurse --host %s -o %t.cu 2> %t.err
// RUN: cmp %s %t.cu
// RUN: FileCheck %s --implicit-check-not=warning: < %t.err
// clang-format off

__device__ void unknown(int *a, int n) {
  if (n < 1)
    return;
// CHECK: pragmas.cu:[[#@LINE+1]]:1: warning: 'unknown' is left recursive: '#pragma mytasks spawn' may apply to a statement
#pragma mytasks spawn
  unknown(a, n - 1);
  a[n] += a[n - 1];
}

void tasks(int *a, int lo, int hi) {
  if (hi - lo == 1) {
    a[lo] = 1;
    return;
  }
// CHECK: pragmas.cu:[[#@LINE+1]]:1: warning: 'tasks' is left recursive: '#pragma omp task' needs a native frame
#pragma omp task
  tasks(a, lo, (lo + hi) / 2);
#pragma omp task
  tasks(a, (lo + hi) / 2, hi);
#pragma omp taskwait
}

int parallel(int n) {
  int sum = 1;
// CHECK: pragmas.cu:[[#@LINE+1]]:1: warning: 'parallel' is left recursive: '#pragma omp parallel for
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += parallel(i);
  return sum;
}

#define CRITICAL _Pragma("omp critical")
void inOperator(int n) {
  if (n > 0) {
    // CHECK: pragmas.cu:[[#@LINE+1]]:{{.*}} warning: 'inOperator' is left recursive: '#pragma omp critical'
    CRITICAL inOperator(n - 1);
  }
}

#define COUNT_THEN(total, call)                                                \
  _Pragma("omp atomic") ++total;                                               \
  call
void expanded(int &total, int n) {
  if (n > 0) {
    // CHECK: pragmas.cu:[[#@LINE+1]]:{{.*}} warning: 'expanded' is left recursive: this macro has to be expanded, and has a pragma
    COUNT_THEN(total, expanded(total, n - 1));
  }
}

#ifdef _OPENMP
#define SPAWN _Pragma("omp task")
#else
#define SPAWN
#endif
void elsewhere(int n) {
  if (n > 0) {
    // CHECK: pragmas.cu:[[#@LINE+1]]:{{.*}} warning: 'elsewhere' is left recursive: in another configuration the macro 'SPAWN' is a pragma
    SPAWN elsewhere(n - 1);
  }
}

float contracts(float x, int n) {
// CHECK: pragmas.cu:[[#@LINE+1]]:1: warning: 'contracts' is left recursive: '#pragma STDC FP_CONTRACT OFF' applies to text
#pragma STDC FP_CONTRACT OFF
  x = x * x + 1;
  return n ? contracts(x, n - 1) * x + 1 : x;
}

int silenced(int n) {
// CHECK: pragmas.cu:[[#@LINE+1]]:1: warning: 'silenced' is left recursive: '#pragma GCC diagnostic push' applies to text
#pragma GCC diagnostic push
  n = n / 2;
  return n ? n - silenced(n) : 0;
#pragma GCC diagnostic pop
}

int restores(int n) {
  if (n > 9) {
// CHECK: pragmas.cu:[[#@LINE+1]]:1: warning: 'restores' is left recursive: '#pragma pop_macro("STEP")' changes how
#pragma pop_macro("STEP")
    n = 9;
  }
  return n ? n - restores(n - 1) : 0;
}

#define UNIQUE __COUNTER__
// CHECK: pragmas.cu:[[#@LINE+1]]:{{.*}} warning: 'counts' is left recursive: the loop would change the values of '__COUNTER__'
int counts(int n) { return n <= 0 ? UNIQUE : counts(n - 1) * 3 + counts(n - 2); }

// CHECK: pragmas.cu:[[#@LINE+1]]:{{.*}} warning: 'inDefault' is left recursive: the loop would change the values of '__COUNTER__'
int inDefault(int n, int id = __COUNTER__) { return n ? id - inDefault(n - 1) : id; }

void release(int *);
int cleans(int n) {
  // CHECK: pragmas.cu:[[#@LINE+1]]:{{.*}} warning: 'cleans' is left recursive: the loop cannot run the cleanup function of 'handle'
  int handle __attribute__((cleanup(release))) = n;
  return n ? n - cleans(n - 1) : 0;
}
