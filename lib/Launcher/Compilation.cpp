// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Mends the compiler's messages, preprocessed text and dependency files.

#include "Compilation.h"
#include "DependencyFile.h"
#include "LineMarkers.h"
#include "unrecurse/Driver/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace unrecurse {

static std::string withOriginalNames(std::string Text, const Compilation &Job,
                                     StringRef Special) {
  // The longest first, so that no path is taken for one that it holds.
  auto Names = to_vector_of<std::pair<StringRef, StringRef>>(Job.Originals);
  sort(Names, [](const auto &Left, const auto &Right) {
    return Left.first.size() > Right.first.size();
  });
  for (auto [Copy, Original] : Names) {
    SmallVector<StringRef> Pieces;
    StringRef(Text).split(Pieces, escaped(Copy, Special));
    Text = join(Pieces, escaped(Original, Special));
  }
  return Text;
}

/// Prints the error, if there is one. The file need not exist.
static bool editFile(const std::string &Path,
                     function_ref<std::string(StringRef)> Edit) {
  if (!sys::fs::is_regular_file(Path))
    return true;
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return true;
  Error Failure = writeFiles(FileContents{Path, Edit((*Text)->getBuffer())},
                             MissingFolders::Fail);
  if (!Failure)
    return true;
  printError(std::move(Failure));
  return false;
}

void Compilation::restoreNames(const CompileCommand &Compile,
                               RunResult &Result) const {
  if (Copies.empty())
    return;
  Result.Stdout = withOriginalNames(Result.Stdout, *this, SpecialInLiteral);
  Result.Stderr = withOriginalNames(Result.Stderr, *this, /*Special=*/"");

  auto Mend = [&](const std::string &Path, StringRef Special) {
    if (!editFile(Path, [&](StringRef Text) {
          return withOriginalNames(Text.str(), *this, Special);
        }))
      Result.Status = -1;
  };
  bool IsNvcc = Compile.Flags.Dialect == CompilerKind::Nvcc;
  for (const std::string &Path : Compile.DependencyFiles)
    Mend(Path, IsNvcc ? " " : " #$");
  if (Compile.Does == CompileCommand::Action::Preprocess)
    for (const std::string &Path : Compile.Outputs)
      Mend(Path, SpecialInLiteral);
}

bool Compilation::addDependencies(const CompileCommand &Compile) const {
  for (const std::string &File : ChoicesFiles)
    for (const std::string &Path : Compile.DependencyFiles)
      if (!editFile(Path, [&](StringRef Rules) {
            return withDependency(Rules, File);
          }))
        return false;
  return true;
}

} // namespace unrecurse
