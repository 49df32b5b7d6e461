// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Has a compiler preprocess an empty file, and list its macros and its search
/// path.

#include "CompilerQuery.h"
#include "unrecurse/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <mutex>

using namespace llvm;

namespace unrecurse {

/// With this defined, the header that nvcc forces on every file is empty.
static constexpr StringLiteral RuntimeGuard = "__CUDA_RUNTIME_H__";

/// Empty if the command fails.
static RunResult ask(const std::vector<std::string> &Args) {
  // The files of a project share a few commands.
  static std::mutex Lock;
  static std::map<std::vector<std::string>, RunResult> Answers;
  std::scoped_lock Guard(Lock);
  auto [Answer, IsNew] = Answers.try_emplace(Args);
  if (!IsNew)
    return Answer->second;

  // The flags have what the compilers' variables hold, and Clang reads CPATH
  // itself.
  RunResult Result =
      runProgram(Args.front(), Args,
                 {.KeepsStdout = true,
                  .KeepsStderr = true,
                  .ReadsStdin = false,
                  .Variables = {{"CPATH", ""},
                                {"HIPCC_COMPILE_FLAGS_APPEND", ""},
                                {"LC_ALL", "C"},
                                {"NVCC_APPEND_FLAGS", ""},
                                {"NVCC_PREPEND_FLAGS", ""}}});
  if (Result.Status == 0)
    Answer->second = std::move(Result);
  return Answer->second;
}

static MacroTable readMacros(StringRef Listing) {
  MacroTable Macros;
  for (StringRef Line : split(Listing, '\n'))
    if (Line.consume_front("#define "))
      if (auto [Name, Value] = Line.split(' '); !Name.contains('('))
        Macros.emplace(Name, Value);
  return Macros;
}

static void readFolders(StringRef Log, const CudaToolkit &Cuda,
                        NvccSetup &Setup) {
  StringRef List = Log.split("#include <...> search starts here:\n")
                       .second.split("End of search list.")
                       .first;
  for (StringRef Line : split(List, '\n'))
    if (SmallString<256> Folder;
        Line.consume_front(" ") && !sys::fs::real_path(Line, Folder) &&
        Folder != Cuda.IncludeDir && Folder != Cuda.IncludeDir + "/cccl")
      Setup.Folders.emplace_back(Folder);
}

NvccSetup queryNvcc(const CudaToolkit &Cuda, const CompilerFlags &Flags) {
  std::vector<std::string> Args = {
      Cuda.Root + "/bin/nvcc",  "-E", "-x=cu", "/dev/null", "-Xcompiler=-dM,-v",
      "-D" + RuntimeGuard.str()};
  append_range(Args, Flags.SetupArgs);
  RunResult Answer = ask(Args);

  NvccSetup Setup = {readMacros(Answer.Stdout)};
  for (StringRef Item : split(Setup.Macros["__CUDA_ARCH_LIST__"], ','))
    if (unsigned Number = 0; to_integer(Item, Number))
      Setup.Architectures.push_back({Number / 10});
  std::erase_if(Setup.Macros, [](const auto &Macro) {
    return Macro.first == RuntimeGuard ||
           Macro.first.starts_with("__CUDA_ARCH");
  });
  readFolders(Answer.Stderr, Cuda, Setup);
  return Setup;
}

MacroTable queryMacros(StringRef Compiler, ArrayRef<std::string> Mode,
                       const CompilerFlags &Flags) {
  if (Compiler.empty() || !Flags.MayRunCompiler)
    return {};
  std::vector<std::string> Args = {Compiler.str()};
  append_range(Args, Mode);
  append_values(Args, "-E", "-dM", "/dev/null");
  return readMacros(ask(Args).Stdout);
}

} // namespace unrecurse
