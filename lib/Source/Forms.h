// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Reads declarations and macros from text that was not parsed, and tells their
/// form: what a loop takes for granted about a name.

#ifndef UNRECURSE_LIB_SOURCE_FORMS_H
#define UNRECURSE_LIB_SOURCE_FORMS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace unrecurse {

/// The spellings of tokens.
using Phrase = std::vector<llvm::StringRef>;

struct Excerpt {
  /// \p Text must be followed by a null byte.
  explicit Excerpt(llvm::StringRef Text);

  /// Without their `#`.
  std::vector<Phrase> Directives;
  /// The tokens of the other lines.
  Phrase Code;
  /// Declarations up to their `;` or `{`, or to a directive that cuts them off.
  std::vector<Phrase> Heads;
};

bool isWord(llvm::StringRef Token);
/// Empty if \p Head ends before the name.
llvm::StringRef nameIn(const Phrase &Head);
/// What in \p Head bears on lifetimes, addresses and dispatch.
std::string formOf(const Phrase &Head,
                   llvm::function_ref<bool(llvm::StringRef)> IsClass);

enum class MacroForm { Annotation, Integer, Fraction, Type, Operand, Other };
/// An operand is closed against its neighbours, and has only \p IsPlain words.
MacroForm formOfMacro(const Phrase &Body,
                      llvm::function_ref<bool(llvm::StringRef)> IsPlain);

} // namespace unrecurse

#endif // UNRECURSE_LIB_SOURCE_FORMS_H
