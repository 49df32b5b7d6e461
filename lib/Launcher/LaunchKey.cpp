// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Hashes the command, its sources and choices, its environment and its
/// programs.

#include "LaunchKey.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/HashBuilder.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <link.h>
#include <unistd.h>

using namespace llvm;

namespace unrecurse {

using Hasher = HashBuilder<BLAKE3, endianness::native>;

/// Whether the tool, Clang or a compiler may read the variable. The rest differ
/// from one terminal or build to the next.
static bool mayMatter(StringRef Name) {
  return is_contained({"PATH", "CPATH", "COMPILER_PATH", "CONDA_PREFIX",
                       "SOURCE_DATE_EPOCH"},
                      Name) ||
         Name.ends_with("_FLAGS") ||
         any_of(std::array{"UNRECURSE", "CLANG", "CCC_", "CUDA", "NVCC", "GCC",
                           "CXX", "INCLUDE", "HIP", "ROCM", "SYCL", "CMPLR"},
                [&](StringRef Part) { return Name.contains(Part); });
}

static void addEnvironment(Hasher &Hash) {
  std::set<StringRef> Variables;
  for (char **Entry = environ; *Entry; ++Entry)
    if (mayMatter(StringRef(*Entry).split('=').first))
      Variables.insert(*Entry);
  Hash.addRange(Variables);
  SmallString<256> Here;
  std::ignore = sys::fs::current_path(Here);
  Hash.add(Here.str(), realPath("."), StagingFolder::parent().str(),
           errs().has_colors());
}

/// Clang is one of its libraries.
static void addTool(StringRef Executable, Hasher &Hash) {
  Hash.add(Executable, stampOf(Executable.str()));
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Hash) {
        static_cast<Hasher *>(Hash)->add(stampOf(Library->dlpi_name));
        return 0;
      },
      &Hash);
}

/// Asking nvcc for its macros and folders would take too long, so this stands
/// for its answer.
static void addCompilers(const Launch &Run, const Toolchain &Tools,
                         Hasher &Hash) {
  std::vector<std::string> Programs = {
      Tools.Cuda.Root + "/bin/nvcc", Tools.Cuda.Root + "/bin/nvcc.profile",
      Tools.Cuda.Root + "/bin/ptxas", "gcc", "g++"};
  for (const std::string &Arg : Run.Command.Compile)
    if (!Arg.starts_with("-") && isCompilerOrWrapper(Arg))
      Programs.push_back(Arg);
  std::string Host = sys::Process::GetEnv("NVCC_CCBIN").value_or("");
  for (StringRef Arg : Run.Compile.Flags.SetupArgs)
    if (Arg.consume_front("-ccbin="))
      Host = Arg;
  if (!Host.empty())
    append_values(Programs, Host, Host + "/gcc", Host + "/g++");
  for (StringRef Name : Programs)
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      Hash.add(*Path, stampOf(*Path));
}

static bool addSource(const Launch &Run, const CompileCommand::Source &Source,
                      FileSnapshot &Seen, Hasher &Hash) {
  CompilerFlags Flags =
      Run.Compile.flagsFor(Source, Run.Command.Rewriting.Host);
  Flags.MayRunCompiler = false;
  std::optional<Toolchain> Tools =
      expectedToOptional(findToolchain(Flags, Source.Path, Run.Executable));
  std::string ChoicesFile =
      Choices::locate(Source.Path, Run.Command.ChoicesFile);
  Hash.add(Source.Path, Source.Is, Seen.add(Source.Path).Contents, ChoicesFile,
           Seen.add(ChoicesFile).Contents);
  // A pipe can be read only once.
  if (!Tools || !Seen.isCurrent())
    return false;
  std::optional<Choices> Chosen = expectedToOptional(Run.choicesFor(Source));
  if (!Chosen)
    return false;
  for (const FunctionName &Name : make_first_range(Chosen->entries()))
    Hash.add(Name.File, sys::fs::exists(Name.File));
  Hash.add(Flags.Dialect, Tools->Cuda.IncludeDir, Tools->Offload.Root,
           Tools->ResourceDir, Tools->RuntimeDir);
  addCompilers(Run, *Tools, Hash);
  return true;
}

std::optional<std::string> keyOf(const Launch &Run, ArrayRef<const char *> Args,
                                 FileSnapshot &Seen) {
  // The tool's own options may be in files that nothing here knows of.
  if (any_of(Args.drop_back(Run.Command.Compile.size()),
             [](StringRef Arg) { return Arg.starts_with("@"); }))
    return std::nullopt;
  Hasher Hash;
  Hash.addRange(to_vector_of<StringRef>(Args));
  Hash.addRange(Run.Cache->BaseFolders);
  for (StringRef File : Run.Compile.Flags.OptionsFiles)
    Hash.add(Seen.add(File).Contents);
  // In case such a file has changed since it was read.
  Hash.addRange(Run.Compile.Args).addRange(Run.Compile.Flags.ClangArgs);
  addEnvironment(Hash);
  addTool(Run.Executable, Hash);
  for (const CompileCommand::Source &Source : Run.Compile.Sources)
    if (!addSource(Run, Source, Seen, Hash))
      return std::nullopt;
  return toHex(Hash.getHasher().final<16>(), /*LowerCase=*/true);
}

} // namespace unrecurse
