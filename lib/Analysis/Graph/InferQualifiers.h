// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the device code of a dialect that does not mark it.

#ifndef UNRECURSE_LIB_ANALYSIS_GRAPH_INFERQUALIFIERS_H
#define UNRECURSE_LIB_ANALYSIS_GRAPH_INFERQUALIFIERS_H

#include "CallGraph.h"

namespace unrecurse {

/// Gives the AST the attributes that CUDA would have the user write, so that no
/// later step needs to know the difference. Kernels become `__global__`. What
/// they reach, or is offered to other files, becomes `__host__ __device__`.
void inferQualifiers(const std::deque<CallNode> &Nodes);

} // namespace unrecurse

#endif // UNRECURSE_LIB_ANALYSIS_GRAPH_INFERQUALIFIERS_H
