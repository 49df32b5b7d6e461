// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Has nvcc preprocess an empty file, with the host compiler told to list its
/// macros and its search path.

#include "LikeNvcc.h"
#include "unrecurse/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <mutex>

using namespace llvm;

namespace unrecurse {

/// With this defined, the header that nvcc forces on every file is empty.
static constexpr StringLiteral RuntimeGuard = "__CUDA_RUNTIME_H__";

static void readMacros(StringRef Listing, NvccSetup &Setup) {
  for (StringRef Line : split(Listing, '\n')) {
    if (!Line.consume_front("#define "))
      continue;
    auto [Name, Value] = Line.split(' ');
    if (Name == "__CUDA_ARCH_LIST__") {
      for (StringRef Item : split(Value, ','))
        if (unsigned Number = 0; to_integer(Item, Number))
          Setup.Architectures.push_back({Number / 10});
    } else if (Name != RuntimeGuard && !Name.starts_with("__CUDA_ARCH") &&
               !Name.contains('(')) {
      Setup.Macros.emplace(Name, Value);
    }
  }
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

  // The files of a project share a few sets of these flags.
  static std::mutex Lock;
  static std::map<std::vector<std::string>, NvccSetup> Answers;
  std::scoped_lock Guard(Lock);
  auto [Answer, IsNew] = Answers.try_emplace(Args);
  if (!IsNew)
    return Answer->second;

  // Flags has what nvcc's variables hold, and Clang reads CPATH itself.
  RunResult Result = runProgram(Args.front(), Args,
                                {.KeepsStdout = true,
                                 .KeepsStderr = true,
                                 .ReadsStdin = false,
                                 .Variables = {{"CPATH", ""},
                                               {"LC_ALL", "C"},
                                               {"NVCC_APPEND_FLAGS", ""},
                                               {"NVCC_PREPEND_FLAGS", ""}}});
  if (Result.Status == 0) {
    readMacros(Result.Stdout, Answer->second);
    readFolders(Result.Stderr, Cuda, Answer->second);
  }
  return Answer->second;
}

} // namespace unrecurse
