// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runtime that code rewritten by unrecurse includes. It is C++11, and puts
// no conditions on the programs that use it. This is the only header to
// include. Users call what is in api/; the rest is for generated code.
// It declares nothing itself, as `--self-contained` repeats it for each text.

#ifndef UNRECURSE_STACK_CUH
#define UNRECURSE_STACK_CUH

#include "support/warnings.cuh"

// The newest format of generated code that this runtime takes. It takes all
// older ones too.
#define UNRECURSE_RUNTIME_FORMAT 2
#define UNRECURSE_NEEDS_RUNTIME_FORMAT(format)                                 \
  static_assert((format) <= UNRECURSE_RUNTIME_FORMAT,                          \
                "a newer unrecurse wrote this loop; compile it with that "     \
                "release's runtime")

// Keeps the user's `#pragma pack` from misaligning what a loop declares.
#define UNRECURSE_BEGIN_UNPACKED _Pragma("pack(push)") _Pragma("pack()")
#define UNRECURSE_END_UNPACKED _Pragma("pack(pop)")

// A header may be included inside `extern "C"`, under `#pragma pack`, or after
// globals that are named like the runtime's variables.
extern "C++" {
UNRECURSE_BEGIN_UNPACKED
UNRECURSE_BEGIN_QUIET
// Where this is pasted into a file, what the file leaves unused draws warnings.
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#pragma nv_diag_suppress 177
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wunused"
#endif

#include "api/attributes.cuh"
#include "api/set_arena.cuh"
#include "api/stack_limit.cuh"
#include "compat/format1.cuh"
#include "cycles/first_call.cuh"
#include "cycles/levels.cuh"
#include "cycles/relay.cuh"
#include "owners/links.cuh"
#include "stacks/block_stack.cuh"
#include "stacks/depth_record.cuh"
#include "stacks/global_stack.cuh"
#include "stacks/heap_stack.cuh"
#include "stacks/local_stack.cuh"
#include "stacks/pinned_stack.cuh"
#include "stacks/pool_stack.cuh"
#include "stacks/shared_stack.cuh"
#include "stacks/warp_sharing.cuh"
#include "stacks/warp_stack.cuh"
#include "values/flexible.cuh"
#include "values/lifetimes.cuh"
#include "values/operators.cuh"
#include "values/pack.cuh"
#include "values/variable.cuh"

UNRECURSE_END_QUIET
UNRECURSE_END_UNPACKED
}

#endif // UNRECURSE_STACK_CUH
