// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Parses a file once, as its compiler's device pass would read it, or as plain
/// C++.

#ifndef UNRECURSE_FRONTEND_PARSER_H
#define UNRECURSE_FRONTEND_PARSER_H

#include "unrecurse/Frontend/CompilerFlags.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "unrecurse/Source/BuildFacts.h"
#include "unrecurse/Source/PreprocessorLog.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace clang {
class ASTContext;

} // namespace clang

namespace unrecurse {

/// An error that Clang reported. Some are about code that nvcc takes.
struct ParseError {
  enum class Kind {
    /// A known difference from nvcc, or trouble within a system header.
    Expected,
    /// The code around it was understood, but a call may have been lost.
    Suspect,
    /// Whole declarations may be missing, or a recursive call is.
    Fatal,
  };
  Kind Severity;
  clang::StoredDiagnostic Error;
  std::vector<clang::StoredDiagnostic> Notes;
};

/// Valid only during the callback that receives it.
struct ParsedUnit {
  clang::ASTContext &Context;
  clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  const PreprocessorLog &Log;
  BuildFacts Facts;
  std::vector<ParseError> Errors;
  /// The main file, then each included file that is not a system header.
  std::vector<clang::FileID> UserFiles;

  bool hasFatalError() const;
};

/// Prints nothing. Fails only if parsing cannot start.
llvm::Error
parseUnit(llvm::StringRef File, const CompilerFlags &Flags,
          const Toolchain &Tools,
          llvm::function_ref<void(clang::Preprocessor &)> BeforeParsing,
          llvm::function_ref<void(const ParsedUnit &)> AfterParsing);

} // namespace unrecurse

#endif // UNRECURSE_FRONTEND_PARSER_H
