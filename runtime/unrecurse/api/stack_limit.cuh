// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives the stacks as much room as a raised cudaLimitStackSize gave recursion.
// Only the host can ask for that limit, which may change at any time.

#ifndef UNRECURSE_STACK_LIMIT_CUH
#define UNRECURSE_STACK_LIMIT_CUH

#include "../memory/arena.cuh"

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

// The spare arena of one device, which all modules share.
struct Spare {
  unsigned long long context;
  Size limit;
  Arena arena;
  bool isLocked;

  static constexpr unsigned kMostDevices = 64;
  static Spare &of(int device) {
    static Spare all[kMostDevices];
    return all[unsigned(device) % kMostDevices];
  }

  // An old one is kept, as other modules may use it. So growth is by doubling.
  void grow(int device, Size newLimit, cudaStream_t stream) {
    limit = newLimit < 2 * limit ? 2 * limit : newLimit;
    int multiprocessors = 0, threads = 0;
    size_t available = 0, total = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount,
                           device);
    cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor,
                           device);
    cudaMemGetInfo(&available, &total);
    // Chunks are not always full, and the program may want memory later.
    Size bytes = Size(multiprocessors) * Size(threads) * limit * 3 / 2;
    Size pages =
        (bytes < available / 4 ? bytes : available / 4) / Arena::kPageBytes;
    void *memory = nullptr;
    if (pages * Arena::kPageBytes <= kLargeArenaBytes || pages <= arena.pages ||
        cudaMalloc(&memory, pages * (Arena::kPageBytes + sizeof(Word))))
      return;
    arena = {static_cast<char *>(memory), unsigned(pages)};
    cudaMemsetAsync(arena.memory + pages * Arena::kPageBytes, 0,
                    pages * sizeof(Word), stream);
  }
};

// Static templates, for the same reasons as setArena().
template <class = void> static __global__ void adoptSpare(Arena spare) {
  if (suppliedArena().memory)
    return;
  spareArena().memory = spare.memory;
  fence();
  spareArena().pages = spare.pages;
}

// On a stream of its own, so that it neither waits for the program's work nor
// becomes part of a graph that is being captured.
template <class Unused>
static void lendSpare(Spare &spare, int device, Size limit) {
  bool hadError = cudaPeekAtLastError() != cudaSuccess;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaStream_t stream;
  if (!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)) {
    if (limit > spare.limit)
      spare.grow(device, limit, stream);
    void *arguments[] = {&spare.arena};
    cudaLaunchKernel(adoptSpare<Unused>, dim3(1), dim3(1), arguments, 0,
                     stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  cudaThreadExchangeStreamCaptureMode(&mode);
  if (!hadError)
    cudaGetLastError();
}

template <class Unused>
static void followStackLimit(Size plannedBytes, Size threads) {
  int device = 0;
  size_t limit = 0;
  if (cudaGetDevice(&device) ||
      cudaDeviceGetLimit(&limit, cudaLimitStackSize) || limit <= plannedBytes ||
      threads <= kArenaBytes / limit / 2)
    return;
  static struct {
    unsigned long long context;
    Size limit;
  } lent[Spare::kMostDevices];
  auto &own = lent[unsigned(device) % Spare::kMostDevices];
  Spare &spare = Spare::of(device);
  unsigned long long context = contextId();
  while (__atomic_test_and_set(&spare.isLocked, __ATOMIC_ACQUIRE))
    ;
  if (spare.context != context) {
    spare.context = context;
    spare.limit = spare.arena.pages = 0;
  }
  if (own.context != context || own.limit < limit) {
    lendSpare<Unused>(spare, device, limit);
    own = {context, spare.limit};
  }
  __atomic_clear(&spare.isLocked, __ATOMIC_RELEASE);
}

// What this file's kernels do before each launch, if anything.
static void (*beforeLaunch)(Size threads) UNRECURSE_MAYBE_UNUSED;

template <Size kPlannedBytes, class Unused = void>
static void followFrom(Size threads) {
  detail::followStackLimit<Unused>(kPlannedBytes, threads);
}

} // namespace detail

// For a launch that does not go through `<<<>>>`, or one that nvcc did not
// compile: call this first, in the file that has the kernel.
template <class Unused = void> static void followStackLimit() {
  detail::followStackLimit<Unused>(1 << 10, ~Size(0));
}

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
  if (status == cudaSuccess && unrecurse::detail::beforeLaunch)
    unrecurse::detail::beforeLaunch(unrecurse::Size(grid->x) * grid->y *
                                    grid->z * block->x * block->y * block->z);
  return status;
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

#endif

// Has the launches of this file's kernels follow a limit above `plannedBytes`,
// unless the arena's size is given.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__) &&                           \
    !defined(UNRECURSE_ARENA_BYTES)
#define UNRECURSE_FOLLOW_STACK_LIMIT(plannedBytes)                             \
  UNRECURSE_FOLLOW_AS(plannedBytes, __COUNTER__)
#define UNRECURSE_FOLLOW_AS(bytes, number) UNRECURSE_FOLLOW_NAMED(bytes, number)
#define UNRECURSE_FOLLOW_NAMED(bytes, number)                                  \
  static void (*const unrecurseFollows##number)(::unrecurse::Size)             \
      UNRECURSE_MAYBE_UNUSED = ::unrecurse::detail::beforeLaunch =             \
          ::unrecurse::detail::followFrom<bytes>
#else
#define UNRECURSE_FOLLOW_STACK_LIMIT(plannedBytes) static_assert(true, "")
#endif

#endif // UNRECURSE_STACK_LIMIT_CUH
