// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Pragmas and macros whose meaning depends on where they stand. A loop keeps
/// whole statements, but not their order or their number.

#ifndef UNRECURSE_LIB_LOWERING_PRAGMAS_H
#define UNRECURSE_LIB_LOWERING_PRAGMAS_H

#include "SourceText.h"
#include "unrecurse/Lowering/Lower.h"

namespace unrecurse {

/// Refuses for what no part of a body may have.
void checkPositionalText(const LoweringInput &Input, SourceText &Source,
                         Refusal &Refuse);

/// For the pragmas before and in \p Statements, which stay in one piece.
void checkKeptPragmas(const PreprocessorLog &Log, TokenRange Statements,
                      Refusal &Refuse);

/// For the pragmas before \p Token, which starts a statement that is taken
/// apart, or ends such a block. Says whether they are hints for a loop, which
/// go with the loop.
bool checkLoosePragmas(const PreprocessorLog &Log, SourceText &Source,
                       unsigned Token, Refusal &Refuse);

/// The literals in the body that come from `__LINE__`, and must be written out
/// to keep their values.
std::vector<unsigned> findLineNumbers(const LoweringInput &Input,
                                      const SourceText &Source);

} // namespace unrecurse

#endif // UNRECURSE_LIB_LOWERING_PRAGMAS_H
