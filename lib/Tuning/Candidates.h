// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The settings that the tuner tries for a cycle.

#ifndef UNRECURSE_LIB_TUNING_CANDIDATES_H
#define UNRECURSE_LIB_TUNING_CANDIDATES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace unrecurse {

constexpr llvm::StringLiteral SkipWord = "skip";

/// As a directive says them, with `skip` first. \p MayPickStack is false if the
/// cycle needs no stack, or a directive has picked it.
std::vector<std::string> candidates(llvm::ArrayRef<unsigned> SharedBudgets,
                                    bool MayPickStack);

/// The words of \p Entry with a key that some candidate has.
std::string tunedPart(llvm::StringRef Entry);
/// \p Entry with \p Candidate in place of those words.
std::string withCandidate(llvm::StringRef Entry, llvm::StringRef Candidate);

} // namespace unrecurse

#endif // UNRECURSE_LIB_TUNING_CANDIDATES_H
