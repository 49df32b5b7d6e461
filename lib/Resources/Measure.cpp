// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compiles a file before and after its rewrite, to learn what its kernels
/// need.

#include "PtxasLog.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Resources/Resources.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unrecurse {
namespace {

class Compiler {
public:
  Compiler(const Gpu &Device, const CompilerFlags &Flags,
           const Toolchain &Tools, const std::string &Scratch)
      : Device(Device), Flags(Flags), Tools(Tools), Scratch(Scratch),
        Copies(Scratch + "/copies") {}

  Expected<PtxasLog> compileOriginal(StringRef File) const {
    return compile(File, /*Rewritten=*/false);
  }

  Expected<PtxasLog> compileRewritten(StringRef File,
                                      const SourceSet &Sources) const {
    std::vector<FileContents> Files;
    for (const auto &[Path, Source] : Sources)
      for (const std::string &Name : Source.Names)
        Files.push_back({Copies + Name, Source.rewritten()});
    if (Error Failure = writeFiles(Files, MissingFolders::Create))
      return Failure;
    return compile(File, /*Rewritten=*/true);
  }

private:
  std::string copyOfFolder(StringRef Folder) const {
    SmallString<256> Real;
    if (sys::fs::real_path(Folder.empty() ? "." : Folder, Real))
      return Folder.str();
    return Copies + Real.str().str();
  }

  /// \p File itself if it has no copy.
  std::string copyOf(StringRef File) const {
    std::string Copy = copyOfFolder(sys::path::parent_path(File)) + "/" +
                       sys::path::filename(File).str();
    return sys::fs::exists(Copy) ? Copy : File.str();
  }

  /// Hands on the flags that nvcc shares with Clang.
  void addSourceFlags(std::vector<std::string> &Args, bool Rewritten) const {
    for (ArrayRef<std::string> Rest = Flags.ClangArgs; !Rest.empty();) {
      StringRef Flag = Rest.consume_front();
      if (Flag.consume_front("-std=")) {
        Args.push_back("-std=c++" + Flag.split("++").second.str());
        continue;
      }
      bool IsFolder = is_contained({"-I", "-isystem", "-iquote"}, Flag);
      if (Rest.empty() ||
          !(IsFolder || is_contained({"-D", "-U", "-include"}, Flag)))
        continue;
      const std::string &Value = Rest.consume_front();
      if (Rewritten && IsFolder)
        append_values(Args, "-I", copyOfFolder(Value));
      append_values(Args, Flag == "-iquote" ? "-I" : Flag.str(),
                    Rewritten && Flag == "-include" ? copyOf(Value) : Value);
    }
  }

  /// The GPU's, with the suffix that the build gives it.
  std::string architecture() const {
    std::string Name = "sm_" + utostr(Device.Each.Architecture);
    for (GpuArchitecture Arch : Flags.Architectures)
      if (Arch.Suffix && Arch.Number == Device.Each.Architecture)
        return Name + Arch.Suffix;
    return Name;
  }

  Expected<PtxasLog> compile(StringRef File, bool Rewritten) const {
    std::string Nvcc = Tools.Cuda.Root + "/bin/nvcc", Log = Scratch + "/log";
    if (!sys::fs::can_execute(Nvcc))
      return createStringError("there is no '" + Nvcc + "'");
    std::vector<std::string> Args = {Nvcc,
                                     "-cubin",
                                     "-Xptxas=-v",
                                     "-w",
                                     "-o",
                                     Scratch + "/kernels.cubin",
                                     "-arch=" + architecture()};
    append_range(Args, Flags.CodegenArgs);
    addSourceFlags(Args, Rewritten);
    if (!Tools.RuntimeDir.empty())
      append_values(Args, "-I", Tools.RuntimeDir);
    append_values(Args, "-x", "cu", Rewritten ? copyOf(File) : File.str());

    // ExecuteAndWait does not truncate.
    consumeError(errorCodeToError(sys::fs::remove(Log)));
    int Status = sys::ExecuteAndWait(Nvcc, to_vector_of<StringRef>(Args),
                                     std::nullopt, {StringRef(), Log, Log});
    auto Output = MemoryBuffer::getFile(Log);
    if (!Output)
      return createStringError("'" + Nvcc + "' does not run");
    StringRef Text = (*Output)->getBuffer();
    if (Status != 0)
      return createStringError("nvcc cannot compile it on its own " +
                               Twine(Rewritten ? "after" : "before") +
                               " the rewrite:\n" + Text.rtrim());
    return PtxasLog(Text);
  }

  const Gpu &Device;
  const CompilerFlags &Flags;
  const Toolchain &Tools;
  std::string Scratch;
  /// Holds each rewritten source under its absolute path.
  std::string Copies;
};

} // namespace

static void reserve(KernelReport &Kernel, const Gpu &Device) {
  constexpr unsigned UsualBlockSize = 128;
  uint64_t Threads = Device.residentThreads();
  Kernel.OnGpu = {Threads, Threads * Kernel.LocalBytes,
                  Threads * Kernel.StackLimit,
                  Kernel.BlockSize.value_or(UsualBlockSize)};
}

static void readLogs(KernelReport &Kernel, const Gpu &Device,
                     const PtxasLog &Before, const PtxasLog &After) {
  KernelOnGpu &Figures = *Kernel.OnGpu;
  auto Read = [&](const PtxasLog &Log) {
    std::optional<CompiledKernel> Found = Log.find(Kernel.Symbol);
    if (Found)
      Found->Occupancy = Device.Each.occupancy(
          Figures.BlockSize, Found->Registers, Found->SharedBytes);
    return Found;
  };
  Figures.Before = Read(Before);
  Figures.After = Read(After);
  if (Figures.After)
    Figures.ReservedByKernel =
        Figures.ResidentThreads * Figures.After->LocalBytes;
}

static Error compileTwice(ArrayRef<KernelReport *> Kernels, StringRef File,
                          const Gpu &Device, const SourceSet &Sources,
                          const CompilerFlags &Flags, const Toolchain &Tools) {
  SmallString<256> Scratch;
  if (std::error_code Code =
          sys::fs::createUniqueDirectory("unrecurse-report", Scratch))
    return createStringError("no temporary folder can be made: " +
                             Code.message());
  scope_exit Cleanup([&] {
    consumeError(errorCodeToError(sys::fs::remove_directories(Scratch)));
  });

  Compiler Nvcc(Device, Flags, Tools, Scratch.str().str());
  Expected<PtxasLog> Before = Nvcc.compileOriginal(File);
  if (!Before)
    return Before.takeError();
  Expected<PtxasLog> After = Nvcc.compileRewritten(File, Sources);
  if (!After)
    return After.takeError();
  for (KernelReport *Kernel : Kernels)
    readLogs(*Kernel, Device, *Before, *After);
  return Error::success();
}

void measureKernels(MutableArrayRef<KernelReport> Kernels, StringRef File,
                    const Gpu &Device, const SourceSet &Sources,
                    const CompilerFlags &Flags, const Toolchain &Tools) {
  std::vector<KernelReport *> InFile;
  for (KernelReport &Kernel : Kernels) {
    if (Kernel.File != sys::path::remove_leading_dotslash(File))
      continue;
    reserve(Kernel, Device);
    InFile.push_back(&Kernel);
  }
  if (InFile.empty())
    return;
  if (Error Failure = compileTwice(InFile, File, Device, Sources, Flags, Tools))
    WithColor::warning(errs(), "unrecurse")
        << "the report has no registers or occupancy for '" << File << "', as "
        << llvm::toString(std::move(Failure)) << '\n';
}

} // namespace unrecurse
