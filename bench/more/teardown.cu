// Each thread grows a tree of jobs with a loop, and a destructor cancels them.
#include "harness.cuh"

struct Job {
  // The memory belongs to the kernel's caller.
  static __device__ void *operator new(size_t, Job *place) { return place; }
  static __device__ void operator delete(void *, Job *) {}
  static __device__ void operator delete(void *) {}

  __device__ Job(unsigned &refunds, Job *sibling)
      : refunds(refunds), sibling(sibling) {}
  __device__ ~Job() {
    delete child;
    refunds = refunds * 31 + (child != nullptr);
    delete sibling;
  }

  unsigned &refunds;
  Job *sibling, *child = nullptr;
};

constexpr int kTrees = kThreads / 4, kJobs = 48;

__global__ void kernel(Job *memory, unsigned *out) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  Job *jobs = memory + thread * kJobs;
  out[thread] = 1;
  Job *root = new (jobs) Job(out[thread], nullptr);
  for (int i = 1; i < kJobs; i++) {
    Job &parent = jobs[mix(thread * kJobs + i) % i];
    parent.child = new (jobs + i) Job(out[thread], parent.child);
  }
  delete root;
}

int main() {
  Job *memory;
  check(cudaMalloc(&memory, sizeof(Job) * kTrees * kJobs));
  return measure<unsigned>(kTrees, [=](unsigned *out) {
    kernel<<<kTrees / kBlock, kBlock>>>(memory, out);
  });
}
