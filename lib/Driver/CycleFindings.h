// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts what became of a cycle in a form that outlives its source locations.

#ifndef UNRECURSE_LIB_DRIVER_CYCLEFINDINGS_H
#define UNRECURSE_LIB_DRIVER_CYCLEFINDINGS_H

#include "Diagnostics.h"
#include "unrecurse/Rewriting/UnitRewriter.h"

namespace unrecurse {

/// Empty if it is no file.
llvm::StringRef nameOf(const clang::SourceManager &SM, clang::FileID File);

/// For CycleFindings::Key.
std::string keyOf(const clang::SourceManager &SM, const CycleResult &Cycle);

CycleFindings toFindings(const CycleResult &Cycle,
                         const clang::SourceManager &SM,
                         DiagnosticRenderer &Renderer, const Request &Command);

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_CYCLEFINDINGS_H
