// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runtime that code rewritten by unrecurse includes. It is C++11, and puts
// no conditions on the programs that use it.

#ifndef UNRECURSE_STACK_CUH
#define UNRECURSE_STACK_CUH

#include "warnings.cuh"

// Keeps the user's `#pragma pack` from misaligning what a loop declares.
#define UNRECURSE_BEGIN_UNPACKED _Pragma("pack(push)") _Pragma("pack()")
#define UNRECURSE_END_UNPACKED _Pragma("pack(pop)")

// A header may be included inside `extern "C"`, under `#pragma pack`, or after
// globals that are named like the runtime's variables.
extern "C++" {
UNRECURSE_BEGIN_UNPACKED
UNRECURSE_BEGIN_QUIET

#include "block_stack.cuh"
#include "depth_record.cuh"
#include "flexible.cuh"
#include "global_stack.cuh"
#include "heap_stack.cuh"
#include "links.cuh"
#include "local_stack.cuh"
#include "operators.cuh"
#include "pack.cuh"
#include "part.cuh"
#include "pinned_stack.cuh"
#include "pool_stack.cuh"
#include "set_arena.cuh"
#include "shared_stack.cuh"
#include "stack_limit.cuh"
#include "variable.cuh"
#include "warp_sharing.cuh"
#include "warp_stack.cuh"

namespace unrecurse {

// The stack that runs on a storage, such as a Local. The two are
// separate objects because a counter beside an indexed array would be kept in
// local memory rather than in a register.
template <class Storage> using Stack = detail::StackOf<Storage>;

} // namespace unrecurse

UNRECURSE_END_QUIET
UNRECURSE_END_UNPACKED
}

#endif // UNRECURSE_STACK_CUH
