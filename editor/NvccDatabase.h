// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Makes the commands of a build with nvcc fit for clang-tidy and clangd.

#ifndef UNRECURSE_EDITOR_NVCCDATABASE_H
#define UNRECURSE_EDITOR_NVCCDATABASE_H

#include "clang/Tooling/CompilationDatabase.h"

namespace unrecurse {

/// Has Clang read a CUDA file as nvcc's device pass would. A command of Clang
/// itself, or one for another language, only learns where Clang's headers are.
/// A second call changes nothing.
void translateCommand(clang::tooling::CompileCommand &Command);

/// Translates each command on its way out, and mends the guesses for headers.
class NvccDatabase : public clang::tooling::CompilationDatabase {
public:
  /// \p DropsGuesses leaves out the commands that \p Base has guessed from
  /// those of other files.
  NvccDatabase(const CompilationDatabase &Base, bool DropsGuesses)
      : Base(Base), DropsGuesses(DropsGuesses) {}
  explicit NvccDatabase(std::unique_ptr<CompilationDatabase> Base)
      : Base(*Base), Owned(std::move(Base)) {}

  std::vector<clang::tooling::CompileCommand>
  getCompileCommands(llvm::StringRef File) const override;
  std::vector<std::string> getAllFiles() const override {
    return Base.getAllFiles();
  }

private:
  const CompilationDatabase &Base;
  std::unique_ptr<CompilationDatabase> Owned;
  bool DropsGuesses = false;
};

} // namespace unrecurse

#endif // UNRECURSE_EDITOR_NVCCDATABASE_H
