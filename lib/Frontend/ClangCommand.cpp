// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Clang's flags and the forced include that make up for its differences from
/// the user's compiler.

#include "unrecurse/Frontend/ClangCommand.h"
#include "LikeNvcc.h"
#include "LikeNvrtc.h"
#include "unrecurse/Source/BuildFacts.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace unrecurse {

static const std::string VirtualDir = "/unrecurse-builtin";
static const std::string PreludePath = VirtualDir + "/" + PreludeName.str();

/// The newest architecture that Clang knows and that is not newer than \p Arch.
static std::string clangArchitecture(GpuArchitecture Arch) {
  auto IsKnown = [](StringRef Name) {
    return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Name));
  };
  if (std::string Name = formatv("sm_{0}a", Arch.Number);
      Arch.Suffix == 'a' && IsKnown(Name))
    return Name;
  while (!IsKnown("sm_" + utostr(Arch.Number)))
    --Arch.Number;
  return "sm_" + utostr(Arch.Number);
}

/// Clang's texture functions take a third of a small file's parse. All that
/// matters about them here is that they are assembly.
static constexpr StringLiteral TextureStandIn = R"(
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
template <class... __Args>
__attribute__((device)) void __nv_tex_surf_handler(const char *, __Args...) {
  __asm__ volatile("" ::: "memory");
}
)";

/// With extended lambdas, the toolkit includes the C++ library before Clang has
/// declared the device's `malloc`.
static constexpr StringLiteral ClangHeaders = R"(
#pragma push_macro("__CUDACC_EXTENDED_LAMBDA__")
#undef __CUDACC_EXTENDED_LAMBDA__
#include <__clang_cuda_runtime_wrapper.h>
#pragma pop_macro("__CUDACC_EXTENDED_LAMBDA__")
)";

/// Clang's `threadIdx` and the like have classes of their own, which cannot be
/// copied. This hides them while \p Headers are read, and declares nvcc's.
static std::string withPlainBuiltinVariables(StringRef Headers) {
  std::string Before, After;
  for (auto [Type, Name] : {std::pair("uint3", "threadIdx"),
                            {"uint3", "blockIdx"},
                            {"dim3", "blockDim"},
                            {"dim3", "gridDim"}}) {
    Before += formatv("#define {0} __clang_{0}\n", Name);
    After +=
        formatv("#undef {0}\nextern const __device__ {1} {0};\n", Name, Type);
  }
  return Before + Headers.str() + After;
}

/// What nvcc gives every file unasked.
static constexpr StringLiteral ImplicitHeaders = R"(
#include <assert.h>
#include <ctype.h>
#include <new>
#include <stdio.h>
#include <time.h>
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#include <utility>
#endif
)";

/// Clang's CUDA wrapper must not see nvcc's macros, so they come after it.
static std::string prelude(const CompilerFlags &Flags, const Toolchain &Tools,
                           ArrayRef<GpuArchitecture> Architectures) {
  std::string Text = "#pragma clang system_header" + TextureStandIn.str();
  bool IsNvrtc = Flags.Dialect == CompilerKind::Nvrtc;
  if (IsNvrtc)
    Text += startOfNvrtcPrelude();
  Text += Flags.Dialect == CompilerKind::Clang
              ? ClangHeaders.str()
              : withPlainBuiltinVariables(ClangHeaders);
  auto Define = [&](const Twine &Name, const Twine &Value) {
    Text += ("#undef " + Name + "\n#define " + Name + " " + Value + "\n").str();
  };
  // Clang ignores the attribute in CUDA, which leaves a host variable.
  Define("__managed__", "__attribute__((device))");

  if (Flags.Dialect != CompilerKind::Clang || !Flags.RelocatableDeviceCode)
    Text += "#undef __CLANG_RDC__\n";
  if (Flags.Dialect == CompilerKind::Clang)
    return Text;
  if (!IsNvrtc) {
    Text += ImplicitHeaders;
    Define("__NVCC__", "1");
  }

  // These stand where nvcc cannot be asked.
  const CudaToolkit &Cuda = Tools.Cuda;
  Define("__CUDACC__", "1");
  Define("__CUDACC_VER_MAJOR__", Twine(Cuda.Major));
  Define("__CUDACC_VER_MINOR__", Twine(Cuda.Minor));
  Define("__CUDACC_VER_BUILD__", "0");
  Define("__CUDA_API_VER_MAJOR__", Twine(Cuda.Major));
  Define("__CUDA_API_VER_MINOR__", Twine(Cuda.Minor));
  Define("__NVCC_DIAG_PRAGMA_SUPPORT__", "1");
  for (const auto &[Name, Value] : Tools.Nvcc.Macros)
    if (Name.starts_with("__CUDA") || Name.starts_with("__NVCC"))
      Define(Name, Value);
  if (Flags.RelocatableDeviceCode)
    Define("__CUDACC_RDC__", "1");

  std::vector<std::string> Numbers;
  for (GpuArchitecture Arch : Architectures)
    Numbers.push_back(utostr(Arch.Number) + "0");
  Numbers.erase(unique(Numbers), Numbers.end());
  Define("__CUDA_ARCH_LIST__", join(Numbers, ","));
  Define("__CUDA_ARCH__", Numbers.back());
  GpuArchitecture Newest = Architectures.back();
  if (Newest.Suffix &&
      std::pair(Cuda.Major, Cuda.Minor) >= std::pair(12U, 9U)) {
    Define("__CUDA_ARCH_FAMILY_SPECIFIC__", Numbers.back());
    if (Newest.Suffix == 'a')
      Define("__CUDA_ARCH_SPECIFIC__", Numbers.back());
  }
  if (Newest.Suffix == 'a')
    Define("__CUDA_ARCH_FEAT_SM" + Twine(Newest.Number) + "_ALL", "1");
  return (Text + "#ifdef " + OwnParserMacro + intrinsicDeclarations() +
          (IsNvrtc ? endOfNvrtcPrelude() : "") + joinQualifiersPragma() +
          "#endif\n")
      .str();
}

static IntrusiveRefCntPtr<vfs::FileSystem> makeFiles(StringRef Prelude,
                                                     const Toolchain &Tools) {
  auto Virtual = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  Virtual->addFile(PreludePath, 0, MemoryBuffer::getMemBufferCopy(Prelude));
  // Clang's wrapper includes this even where cuRAND is not installed.
  Virtual->addFile(VirtualDir + "/curand_mtgp32_kernel.h", 0,
                   MemoryBuffer::getMemBuffer(""));
  addStandInHeaders(*Virtual);
  auto Files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Tools.Files);
  Files->pushOverlay(Virtual);
  return Files;
}

static ClangCommand startCudaCommand(const CompilerFlags &Flags,
                                     const Toolchain &Tools) {
  const CudaToolkit &Cuda = Tools.Cuda;
  std::vector<GpuArchitecture> Architectures = Flags.Architectures;
  if (Architectures.empty())
    Architectures = Tools.Nvcc.Architectures;
  if (Architectures.empty())
    Architectures.push_back({Cuda.Major >= 13 ? 75U : 52U});

  std::vector<std::string> Args = {
      "-x", "cuda", "--cuda-device-only",
      "--cuda-gpu-arch=" + clangArchitecture(Architectures.back()),
      // Clang's own search for the toolkit knows fewer layouts.
      "--cuda-path=" + Cuda.Root, "-nocudainc", "-nocudalib", "-Xclang",
      formatv("-target-sdk-version={0}.{1}", Cuda.Major, Cuda.Minor),
      // Lets device code launch kernels.
      "-fgpu-rdc",
      // Lets host code that is never emitted here call device functions.
      "-fgpu-defer-diag", "-include", PreludePath};
  if (Flags.Dialect == CompilerKind::Nvrtc)
    append_range(Args, nvrtcArguments());
  return {std::move(Args),
          makeFiles(prelude(Flags, Tools, Architectures), Tools)};
}

static std::vector<std::string> hipArguments(const CompilerFlags &Flags,
                                             const OffloadSetup &Hip) {
  StringRef Architecture = StringRef(Flags.AmdArchitecture).split(':').first;
  if (!clang::IsAMDOffloadArch(clang::StringToOffloadArch(Architecture)))
    Architecture = "gfx906"; // Clang's own default.
  std::vector<std::string> Args = {"-xhip", "--cuda-device-only",
                                   "--offload-arch=" + Architecture.str(),
                                   "-nogpulib", "-fgpu-defer-diag"};
  // Clang no longer defines these, and ROCm's older headers need them.
  for (StringRef Suffix : {"", "__"})
    Args.push_back(formatv("-D__AMDGCN_WAVEFRONT_SIZE{0}={1}", Suffix,
                           Architecture.starts_with("gfx1") ? 32 : 64));
  if (Flags.RelocatableDeviceCode)
    Args.push_back("-fgpu-rdc");
  if (!Hip.Root.empty())
    Args.push_back("--rocm-path=" + Hip.Root);
  return Args;
}

/// DPC++'s headers need its own built-ins in the device's pass, but take any
/// compiler in the host's. So that is how they are read.
static std::vector<std::string> syclArguments(const OffloadSetup &Sycl) {
  auto Version = Sycl.Macros.find("SYCL_LANGUAGE_VERSION");
  return {"-xc++",
          "-DSYCL_LANGUAGE_VERSION=" +
              (Version == Sycl.Macros.end() ? "202012L" : Version->second),
          formatv("-DSYCL_EXTERNAL=__attribute__((annotate(\"{0}\")))",
                  ExternalAnnotation),
          "-idirafter" + Sycl.Root + "/opt/compiler/include"};
}

static ClangCommand startCommand(Language Is, const CompilerFlags &Flags,
                                 const Toolchain &Tools) {
  switch (Is) {
  case Language::Cuda:
    return startCudaCommand(Flags, Tools);
  case Language::Hip:
    return {hipArguments(Flags, Tools.Offload), Tools.Files};
  case Language::Sycl:
    return {syclArguments(Tools.Offload), Tools.Files};
  case Language::Cxx:
    return {{"-x", "c++"}, Tools.Files};
  }
  llvm_unreachable("unknown language");
}

/// Older releases of hipcc default to C++11.
static std::string defaultStandard(const MacroTable &Macros) {
  auto Date = Macros.find("__cplusplus");
  return "-std=gnu++" +
         (Date == Macros.end() ? "17" : Date->second.substr(2, 2));
}

/// Puts the host compiler's search path in place of the one that Clang guesses,
/// with Clang's own headers after the C++ library.
static void addHostFolders(ArrayRef<std::string> Folders,
                           std::vector<std::string> &Args) {
  auto IsCxxLibrary = [](StringRef Folder) { return Folder.contains("/c++"); };
  if (none_of(Folders, IsCxxLibrary))
    return;
  Args.push_back("-nostdlibinc");
  for (const std::string &Folder : Folders.take_until(IsCxxLibrary))
    append_values(Args, "-isystem", Folder);
  // Clang's limits.h must lead to the C library's, so GCC's comes last.
  std::vector<std::string> Last;
  for (const std::string &Folder : Folders.drop_until(IsCxxLibrary))
    if (IsCxxLibrary(Folder))
      append_values(Args, "-stdlib++-isystem", Folder);
    else if (sys::fs::exists(Folder + "/stddef.h") ||
             Folder.ends_with("/include-fixed"))
      append_values(Last, "-idirafter", Folder);
    else
      append_values(Args, "-idirafter", Folder);
  append_range(Args, Last);
}

ClangCommand makeClangCommand(StringRef File, const CompilerFlags &Flags,
                              const Toolchain &Tools) {
  Language Is = Flags.languageOf(File);
  ClangCommand Command = startCommand(Is, Flags, Tools);
  std::vector<std::string> &Args = Command.Args;
  // The driver looks for the C++ library near its own path.
  Args.insert(Args.begin(), Tools.ResourceDir + "/../../../bin/clang++");
  append_values(
      Args, "-fsyntax-only", "-resource-dir=" + Tools.ResourceDir,
      defaultStandard(Tools.Offload.Macros),
      // Also the warnings that are errors by default: narrowing, `register`.
      "-Wno-everything", "-ferror-limit=0",
      // A guess at a misspelt name could make up a call.
      "-fno-spell-checking");
  append_range(Args, Flags.ClangArgs);

  // As with nvcc, plain C++ finds the toolkit's headers too.
  const std::string &Toolkit = Tools.Cuda.IncludeDir;
  for (const std::string &Folder :
       {Toolkit, Toolkit.empty() ? "" : Toolkit + "/cccl",
        Is == Language::Sycl ? Tools.Offload.Root + "/include" : "",
        Tools.RuntimeDir})
    // Naming /usr/include again would break the C++ library's #include_next.
    if (!Folder.empty() && Folder != "/usr/include")
      append_values(Args, "-isystem", Folder);
  if (Is == Language::Cuda) {
    addHostFolders(Tools.Nvcc.Folders, Args);
    append_values(Args, "-idirafter", VirtualDir);
  }
  Args.push_back((File.starts_with("-") ? "./" : "") + File.str());
  return Command;
}

} // namespace unrecurse
