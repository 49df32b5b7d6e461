// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the runtime's host code needs to act before a launch, unnoticed by the
// program.

#ifndef UNRECURSE_HOST_CALLS_CUH
#define UNRECURSE_HOST_CALLS_CUH

#include "config.cuh"

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

namespace unrecurse {
namespace detail {

// A device that was reset has lost its memory, and has a new context.
inline unsigned long long contextId() {
  static void *const function = [] {
    void *found = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuCtxGetId", &found, 12000,
                                     cudaEnableDefault);
#else
    cudaGetDriverEntryPoint("cuCtxGetId", &found, cudaEnableDefault);
#endif
    return found;
  }();
  unsigned long long id = 0;
  if (function)
    reinterpret_cast<int (*)(void *, unsigned long long *)>(function)(nullptr,
                                                                      &id);
  return id;
}

// A `State` for the current context. One thread has it at a time.
template <class State> class PerContext {
public:
  PerContext() {
    // This makes the context, if there is none yet.
    size_t ignored = 0;
    if (!contextId())
      cudaDeviceGetLimit(&ignored, cudaLimitStackSize);
    unsigned long long context = contextId();
    while (__atomic_test_and_set(&all().isLocked, __ATOMIC_ACQUIRE))
      ;
    // The oldest gives way, as it has most likely been reset.
    entry = all().entries;
    for (Entry &other : all().entries)
      if (entry->context != context &&
          (other.context == context || other.context < entry->context))
        entry = &other;
    if (entry->context != context)
      *entry = {context, {}};
  }
  PerContext(const PerContext &) = delete;
  PerContext &operator=(const PerContext &) = delete;
  ~PerContext() { __atomic_clear(&all().isLocked, __ATOMIC_RELEASE); }

  State *operator->() const { return &entry->state; }

private:
  struct Entry {
    unsigned long long context;
    State state;
  };
  struct Table {
    Entry entries[64];
    bool isLocked;
  };
  static Table &all() {
    static Table table;
    return table;
  }

  Entry *entry;
};

// Gives `work` a stream of its own, and waits for that. So it becomes no part
// of a graph that is being captured, and leaves no error behind.
template <class Work> void workAside(Work work) {
  bool hadError = cudaPeekAtLastError() != cudaSuccess;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaStream_t stream;
  if (!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) {
    work(stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  cudaThreadExchangeStreamCaptureMode(&mode);
  if (!hadError)
    cudaGetLastError();
}

template <class Argument>
void launchOneThread(void (*kernel)(Argument), Argument argument,
                     cudaStream_t stream) {
  void *arguments[] = {&argument};
  cudaLaunchKernel(kernel, dim3(1), dim3(1), arguments, 0, stream);
}

// What a stack of `bytes` takes for all the threads that the device can hold.
inline Size reservedBytes(Size bytes) {
  int device = 0, multiprocessors = 0, threads = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount,
                         device);
  cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor,
                         device);
  return Size(multiprocessors) * Size(threads) * bytes;
}

inline Size freeBytes() {
  size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  return available;
}

struct Launch {
  Size threads;
  cudaStream_t stream;
};

// What this file's kernels do before each launch, if anything.
static void (*lendsStack)(Launch) UNRECURSE_MAYBE_UNUSED;
static void (*followsLimit)(Launch) UNRECURSE_MAYBE_UNUSED;

} // namespace detail
} // namespace unrecurse

#ifdef __NVCC__
// Every `<<<>>>`, in any file, ends in a stub that nvcc puts in the kernel's
// own file. The stub calls the first of these, for which the second is a better
// match. NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" cudaError_t CUDARTAPI __cudaPopCallConfiguration(dim3 *, dim3 *,
                                                            size_t *, void *);
static __attribute__((used)) cudaError_t __cudaPopCallConfiguration(
    dim3 *grid, dim3 *block, size_t *sharedBytes, cudaStream_t *stream) {
  cudaError_t status = ::__cudaPopCallConfiguration(
      grid, block, sharedBytes, static_cast<void *>(stream));
  if (status != cudaSuccess)
    return status;
  unrecurse::detail::Launch launch = {unrecurse::Size(grid->x) * grid->y *
                                          grid->z * block->x * block->y *
                                          block->z,
                                      *stream};
  if (unrecurse::detail::lendsStack)
    unrecurse::detail::lendsStack(launch);
  if (unrecurse::detail::followsLimit)
    unrecurse::detail::followsLimit(launch);
  return status;
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

#endif

// Sets one of those hooks when the program starts.
#define UNRECURSE_BEFORE_LAUNCH(hook, function)                                \
  UNRECURSE_HOOK_AS(hook, function, __COUNTER__)
#define UNRECURSE_HOOK_AS(hook, function, number)                              \
  UNRECURSE_HOOK_NAMED(hook, function, number)
#define UNRECURSE_HOOK_NAMED(hook, function, number)                           \
  static void (*const unrecurseHook##number)(::unrecurse::detail::Launch)      \
      UNRECURSE_MAYBE_UNUSED = ::unrecurse::detail::hook =                     \
          ::unrecurse::detail::function

#endif // UNRECURSE_HOST_CALLS_CUH
