// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Fits an emitted body, and the include that it needs, into the user's file.

#ifndef UNRECURSE_LIB_REWRITING_BODYEDIT_H
#define UNRECURSE_LIB_REWRITING_BODYEDIT_H

#include "UserFiles.h"
#include "unrecurse/Emission/Emit.h"
#include "unrecurse/Lowering/Lower.h"
#include "clang/Tooling/Core/Replacement.h"

namespace unrecurse {

/// Emits \p Lowered as the body of \p Function.
std::variant<std::vector<clang::tooling::Replacement>, ir::Obstacle>
replaceBody(const clang::FunctionDecl *Function, const LoweredFunction &Lowered,
            const StackPlan &Plan, const PreprocessorLog &Log,
            UserFiles &Files);

} // namespace unrecurse

#endif // UNRECURSE_LIB_REWRITING_BODYEDIT_H
