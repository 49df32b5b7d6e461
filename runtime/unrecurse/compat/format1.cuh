// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// COMPATIBILITY: what only sources in format 1 name. The tool no longer writes
// any of it. test/Compatibility has such sources.

#ifndef UNRECURSE_FORMAT1_CUH
#define UNRECURSE_FORMAT1_CUH

#include "../cycles/part.cuh"

namespace unrecurse {
namespace detail {

// Keeps its loops apart from later formats' loops of the same functions.
struct Format1;

} // namespace detail

template <unsigned kId, unsigned kParts, bool kIsSplit, unsigned kIoWords,
          class Frames, class Records, class... Key>
using Machine = Cycle<kId, kParts, Layout<kIoWords, kIsSplit, Frames, Records>,
                      detail::Format1, Key...>;

// The base of a function's local class.
struct NotVirtual {};

} // namespace unrecurse

#endif // UNRECURSE_FORMAT1_CUH
