// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// clang-tidy, with the check built in and nvcc's commands understood. Its main
/// function has no hook for the latter, so the linker's --wrap supplies one.

#include "NvccDatabase.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/tool/ClangTidyMain.h"
#include "unrecurse/Frontend/NvccOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace unrecurse {

decltype(tidy::runClangTidy) runStockTidy asm("__real_" RUN_CLANG_TIDY);
decltype(tidy::runClangTidy) runTidy asm("__wrap_" RUN_CLANG_TIDY);

std::vector<tidy::ClangTidyError>
runTidy(tidy::ClangTidyContext &Context,
        const tooling::CompilationDatabase &Given, ArrayRef<std::string> Files,
        IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> FileSystem,
        bool ApplyAnyFix, bool Profile, StringRef ProfilePrefix, bool Quiet) {
  // A header's command is guessed from a source's, which must be Clang's first.
  NvccDatabase Commands(tooling::inferMissingCompileCommands(
      std::make_unique<NvccDatabase>(Given, /*DropsGuesses=*/true)));
  return runStockTidy(Context, Commands, Files, std::move(FileSystem),
                      ApplyAnyFix, Profile, ProfilePrefix, Quiet);
}

/// After `--`, clang-tidy drops what it takes for file names, such as the value
/// in `-gencode arch=...`. This joins each such value to its option.
static std::vector<std::string> joinNvccValues(ArrayRef<const char *> Args) {
  const StringRef AlsoClangs[] = {"-include", "-isystem", "-MF", "-MT",
                                  "-Xlinker"};
  std::vector<std::string> Joined;
  for (bool ForCompiler = false; !Args.empty();) {
    StringRef Arg = Args.consume_front();
    Joined.push_back(Arg.str());
    std::optional<NvccOption> Option = matchNvccOption(Arg);
    if (ForCompiler && Option && Option->TakesValue && !Option->Value &&
        !Args.empty() && Arg.size() > 2 && !llvm::is_contained(AlsoClangs, Arg))
      Joined.back().append("=").append(Args.consume_front());
    ForCompiler |= Arg == "--";
  }
  return Joined;
}

} // namespace unrecurse

int main(int Argc, const char **Argv) {
  std::vector<std::string> Args =
      unrecurse::joinNvccValues({Argv, Argv + Argc});
  auto Pointers = llvm::map_to_vector(
      Args, [](const std::string &Arg) { return Arg.c_str(); });
  Pointers.push_back(nullptr);
  return tidy::clangTidyMain(Args.size(), Pointers.data());
}
