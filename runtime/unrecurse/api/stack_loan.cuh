// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Raises cudaLimitStackSize for the stacks that must fit in it, and tells the
// device by how much. Until then they keep to the program's own limit.

#ifndef UNRECURSE_STACK_LOAN_CUH
#define UNRECURSE_STACK_LOAN_CUH

#include "../memory/room.cuh"
#include "../support/host_calls.cuh"

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

namespace unrecurse {
namespace detail {

// One context's limit, which all modules share.
struct Limit {
  Size raised, own;
  // Each change takes milliseconds, so a program that keeps setting the limit
  // is left alone, as is one that is short of memory.
  unsigned raises;
  static constexpr unsigned kMostRaises = 4;

  // False if the runtime does not answer.
  bool update() {
    size_t now = 0;
    if (cudaDeviceGetLimit(&now, cudaLimitStackSize))
      return false;
    if (now != raised)
      raised = own = now;
    return true;
  }

  void raiseBy(Size bytes) {
    size_t now = 0;
    // An odd size is not taken for one that the program has set since.
    if (reservedBytes(bytes) <= freeBytes() / 16 &&
        !cudaDeviceSetLimit(cudaLimitStackSize, own + bytes + 48) &&
        !cudaDeviceGetLimit(&now, cudaLimitStackSize))
      raised = now, raises++;
    else
      raises = kMostRaises;
  }
};

#ifdef UNRECURSE_LENDS_STACK

// Static templates, for the same reasons as setArena().
template <class = void> static __global__ void adoptLoan(unsigned bytes) {
  stackLoan() = {stackPosition(), bytes};
}

namespace {
// What this file's kernels have been told.
struct Told {
  Size bytes;
  // The program's limit at their last launch.
  Size ownLimit;
  // A graph may run under any later limit, without asking.
  bool isInGraph;
};
} // namespace

template <Size kBytes, class Unused = void>
static void lendStack(Launch launch) {
  PerContext<Limit> limit;
  PerContext<Told> told;
  if (!limit->update())
    return;
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (launch.stream != cudaStreamLegacy)
    cudaStreamIsCapturing(launch.stream ? launch.stream : cudaStreamPerThread,
                          &capture);
  told->isInGraph |= capture != cudaStreamCaptureStatusNone;

  // Setting the limit waits for all kernels, and one may be waiting for this
  // launch. None of this file's is running at its first, or once the program
  // has set the limit itself.
  bool isFirst =
      told->ownLimit != limit->own || told->bytes > limit->raised - limit->own;
  told->ownLimit = limit->own;
  if (isFirst && limit->raised < limit->own + kBytes && !told->isInGraph &&
      limit->raises < Limit::kMostRaises)
    workAside([&](cudaStream_t) { limit->raiseBy(kBytes); });
  Size lent = told->isInGraph ? 0 : limit->raised - limit->own;
  if (told->bytes != lent)
    workAside([&](cudaStream_t stream) {
      launchOneThread(adoptLoan<Unused>, unsigned(lent), stream);
      told->bytes = lent;
    });
}

#endif

} // namespace detail
} // namespace unrecurse

#endif

// Has the launches of this file's kernels add `bytes` to the program's limit.
#ifdef UNRECURSE_LENDS_STACK
#define UNRECURSE_LEND_STACK(bytes)                                            \
  UNRECURSE_BEFORE_LAUNCH(lendsStack, lendStack<bytes>)
#else
#define UNRECURSE_LEND_STACK(bytes) static_assert(true, "")
#endif

#endif // UNRECURSE_STACK_LOAN_CUH
