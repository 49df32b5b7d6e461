// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Has the file that clang-tidy or clangd is looking at parsed once more, as
/// the command line would. Their own AST will not do for a rewrite: it may be
/// of the host pass, and clangd leaves out the bodies in headers.

#ifndef UNRECURSE_EDITOR_REPARSE_H
#define UNRECURSE_EDITOR_REPARSE_H

#include "unrecurse/Session/Session.h"
#include "llvm/ADT/StringMap.h"

namespace unrecurse {

constexpr llvm::StringLiteral NvccFlagsMacro = "UNRECURSE_NVCC_FLAGS=";

/// A definition of that macro, which tells unitOf() what a translation of
/// nvcc's \p Flags into Clang's has lost.
std::string rememberNvccFlags(const CompilerFlags &Flags);

/// The real path of the running program.
std::string runningProgram();

/// The main file of \p Host, unsaved changes included, with its flags.
llvm::Expected<Unit> unitOf(const clang::Preprocessor &Host);

/// Finds places of a second parse in the first.
class LocationMap {
public:
  LocationMap(const clang::SourceManager &From, clang::SourceManager &To)
      : From(From), To(To) {}

  /// Invalid if \p Loc is in no file.
  clang::SourceLocation map(clang::SourceLocation Loc);
  clang::SourceLocation map(llvm::StringRef Path, unsigned Offset);

private:
  const clang::SourceManager &From;
  clang::SourceManager &To;
  llvm::StringMap<clang::FileID> Files;
};

} // namespace unrecurse

#endif // UNRECURSE_EDITOR_REPARSE_H
