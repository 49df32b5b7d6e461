// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Looks for a dialect's toolkit, Clang's resource directory and the runtime. A
/// place that the user names is never passed over in silence.

#include "unrecurse/Frontend/Toolchain.h"
#include "CompilerQuery.h"
#include "LikeNvcc.h"
#include "unrecurse/Support/SourceSet.h"
#include "clang/Basic/Version.h"
#include "clang/Options/OptionUtils.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace unrecurse {

static std::string environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// The folder above the `bin` that holds \p Program.
static std::string prefixOf(StringRef Program) {
  return sys::path::parent_path(sys::path::parent_path(Program)).str();
}

static std::optional<CudaToolkit> toolkitAt(const std::string &Root) {
  if (Root.empty())
    return std::nullopt;
  // conda has the headers only under targets/, where Arm servers are "sbsa".
  Triple Host(sys::getProcessTriple());
  std::string Target = "/targets/" + Host.getArchName().str() + "-linux";
  for (const std::string &Folder :
       {Root + Target, Root + "/targets/sbsa-linux", Root}) {
    std::string IncludeDir = realPath(Folder + "/include");
    auto Header = MemoryBuffer::getFile(Folder + "/include/cuda.h");
    if (!Header || !sys::fs::exists(IncludeDir + "/crt/host_defines.h"))
      continue;
    StringRef Text = (*Header)->getBuffer();
    unsigned Version = 0;
    if (!Text.split("#define CUDA_VERSION ").second.consumeInteger(10, Version))
      return CudaToolkit{Root, IncludeDir, Version / 1000, Version % 1000 / 10};
  }
  return std::nullopt;
}

static Expected<CudaToolkit> findCudaToolkit(const CompilerFlags &Flags,
                                             StringRef Executable) {
  if (Flags.CudaPath.empty() && !Flags.CompilerPath.empty() &&
      Flags.Dialect == CompilerKind::Nvcc)
    for (const std::string &Nvcc :
         {realPath(Flags.CompilerPath), Flags.CompilerPath})
      if (std::optional<CudaToolkit> Toolkit = toolkitAt(prefixOf(Nvcc)))
        return *Toolkit;

  const std::pair<StringRef, std::string> Named[] = {
      {"--cuda-path", Flags.CudaPath},
      {"CUDA_HOME", environment("CUDA_HOME")},
      {"CUDA_PATH", environment("CUDA_PATH")}};
  for (const auto &[Source, Root] : Named) {
    if (std::optional<CudaToolkit> Toolkit = toolkitAt(Root))
      return *Toolkit;
    if (!Root.empty())
      return createStringError(Source + " names '" + Root +
                               "', which has no CUDA Toolkit headers");
  }

  std::vector<std::string> Roots;
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Roots = {prefixOf(realPath(*Nvcc)), prefixOf(*Nvcc)};
  append_values(Roots, environment("CONDA_PREFIX"), prefixOf(Executable),
                UNRECURSE_BUILD_CUDA_ROOT, "/usr/local/cuda", "/opt/cuda",
                "/usr");
  for (const std::string &Root : Roots)
    if (std::optional<CudaToolkit> Toolkit = toolkitAt(Root))
      return *Toolkit;
  return createStringError("cannot find the CUDA Toolkit; put nvcc on PATH or "
                           "set CUDA_HOME");
}

/// The compiler that the command names, or else \p Usual from the PATH.
static std::string compilerFor(const CompilerFlags &Flags, StringRef Usual) {
  if (!Flags.CompilerPath.empty())
    return Flags.CompilerPath;
  ErrorOr<std::string> Found = sys::findProgramByName(Usual);
  return Found ? *Found : "";
}

/// The first of \p Roots whose `include` has \p Header; else empty.
static std::string rootWith(StringRef Header, ArrayRef<std::string> Roots) {
  for (const std::string &Root : Roots)
    if (!Root.empty() && sys::fs::exists(Root + "/include/" + Header))
      return Root;
  return "";
}

/// Clang knows the variables and the usual places, and says if it finds none.
static OffloadSetup findHip(const CompilerFlags &Flags) {
  std::string Compiler = compilerFor(Flags, "hipcc");
  // Only a command says which compiler's defaults hold. With no architecture,
  // hipcc would look for a GPU.
  return {Flags.RocmPath.empty()
              ? rootWith("hip/hip_runtime.h",
                         {prefixOf(Compiler), prefixOf(realPath(Compiler))})
              : Flags.RocmPath,
          queryMacros(Flags.CompilerPath,
                      {"-xhip", "--offload-arch=gfx906", "--cuda-device-only",
                       "-nogpuinc", "-nogpulib"},
                      Flags)};
}

static Expected<OffloadSetup> findSycl(const CompilerFlags &Flags) {
  std::string Compiler = compilerFor(Flags, "icpx");
  std::vector<std::string> Roots = {prefixOf(Compiler),
                                    prefixOf(realPath(Compiler))};
  for (StringRef Arg : Flags.ClangArgs)
    if (Arg = Arg.rtrim('/'); Arg.consume_back("/include"))
      Roots.push_back(Arg.str());
  append_values(Roots, environment("CMPLR_ROOT"), environment("CONDA_PREFIX"));
  std::string Root = rootWith("sycl/sycl.hpp", Roots);
  if (Root.empty())
    return createStringError(
        "cannot find DPC++'s sycl/sycl.hpp; put icpx on PATH, or name its "
        "'include' folder with -isystem");
  return OffloadSetup{
      Root,
      queryMacros(Compiler, {"-xc++", "-fsycl", "-fsycl-device-only"}, Flags)};
}

static bool isResourceDir(const std::string &Folder) {
  return sys::fs::exists(Folder + "/include/__clang_cuda_runtime_wrapper.h");
}

static Expected<std::string> findResourceDir(const CompilerFlags &Flags,
                                             StringRef Executable) {
  const std::pair<StringRef, std::string> Named[] = {
      {"-resource-dir", Flags.ResourceDir},
      {"CLANG_RESOURCE_DIR", environment("CLANG_RESOURCE_DIR")}};
  for (const auto &[Source, Folder] : Named) {
    if (Folder.empty())
      continue;
    if (isResourceDir(Folder))
      return realPath(Folder);
    return createStringError(Source + " names '" + Folder +
                             "', which is not Clang's resource directory");
  }

  // The folder's name has Clang's version in it, so another Clang is no match.
  std::vector<std::string> Programs = {
      prefixOf(Executable) + "/lib/unrecurse/bin/clang", Executable.str(),
      UNRECURSE_BUILD_LLVM_BIN "/clang"};
  for (StringRef Name : {"clang-" CLANG_VERSION_MAJOR_STRING, "clang"})
    if (ErrorOr<std::string> Clang = sys::findProgramByName(Name))
      Programs.push_back(realPath(*Clang));
  for (const std::string &Program : Programs)
    if (std::string Dir = clang::GetResourcesPath(Program); isResourceDir(Dir))
      return realPath(Dir);
  return createStringError(
      "cannot find the headers of Clang " CLANG_VERSION_MAJOR_STRING
      "; install it or set CLANG_RESOURCE_DIR");
}

Expected<std::string> findRuntimeDir(StringRef Executable) {
  std::string Folder = environment("UNRECURSE_INCLUDE_DIR");
  if (Folder.empty())
    Folder = prefixOf(Executable) + "/include";
  if (!sys::fs::exists(Folder + "/unrecurse/stack.cuh"))
    return createStringError("cannot find unrecurse/stack.cuh in '" + Folder +
                             "'; set UNRECURSE_INCLUDE_DIR to where it is");
  return realPath(Folder);
}

Expected<Toolchain> findToolchain(const CompilerFlags &Flags, StringRef File,
                                  StringRef Executable) {
  Toolchain Tools;
  Language Is = Flags.languageOf(File);
  bool HasCuda = Is == Language::Cuda;
  if (Is == Language::Hip) {
    Tools.Offload = findHip(Flags);
  } else if (Is == Language::Sycl) {
    if (Error Failure = findSycl(Flags).moveInto(Tools.Offload))
      return Failure;
  } else if (Error Failure =
                 findCudaToolkit(Flags, Executable).moveInto(Tools.Cuda)) {
    if (HasCuda)
      return Failure;
    consumeError(std::move(Failure));
  }
  if (Error Failure =
          findResourceDir(Flags, Executable).moveInto(Tools.ResourceDir))
    return Failure;
  if (HasCuda && Flags.Dialect == CompilerKind::Nvcc && Flags.MayRunCompiler)
    Tools.Nvcc = queryNvcc(Tools.Cuda, Flags);
  // Only code that includes the runtime needs it, and Clang will say so.
  consumeError(findRuntimeDir(Executable).moveInto(Tools.RuntimeDir));
  return Tools;
}

} // namespace unrecurse
