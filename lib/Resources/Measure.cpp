// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Compiles a file before and after its rewrite, to learn what its kernels
/// need.

#include "unrecurse/Frontend/RewrittenIncludes.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Resources/Resources.h"
#include "unrecurse/Resources/Verdict.h"
#include "unrecurse/Source/Regions.h"
#include "unrecurse/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace unrecurse {

std::optional<CompiledKernel>
KernelFigures::find(const KernelReport &Kernel) const {
  const Multiprocessor *Each = TargetInfo::cuda().findDesign(Architecture);
  CompiledKernel Found = ByName.lookup(demangle(Kernel.Symbol));
  if (!Each || Found.Registers == 0)
    return std::nullopt;
  Found.Occupancy = occupancy(*Each, Kernel.likelyBlockSize(), Found.Registers,
                              Found.SharedBytes);
  return Found;
}

/// The number that comes right before \p Words; zero if they are not there.
static unsigned numberBefore(StringRef Words, StringRef Line) {
  unsigned Number = 0;
  if (size_t End = Line.find(Words); End != StringRef::npos)
    to_integer(Line.take_front(End).rtrim().rsplit(' ').second, Number, 10);
  return Number;
}

/// \p Text is what `ptxas -v` prints for an optimised build, which lists each
/// kernel's callees after it.
static StringMap<CompiledKernel> readPtxasLog(StringRef Text) {
  StringMap<CompiledKernel> Kernels;
  CompiledKernel *Kernel = nullptr;
  StringRef Symbol;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Entry = Line.split("Compiling entry function '").second;
    if (!Entry.empty()) {
      Symbol = Entry.split('\'').first;
      Kernel = &Kernels[demangle(Symbol)];
    }
    if (!Kernel)
      continue;
    StringRef Function = Line.split("Function properties for ").second;
    Kernel->MakesCalls |= !Function.empty() && Function != Symbol;
    Kernel->Registers += numberBefore(" registers", Line);
    Kernel->SharedBytes += numberBefore(" bytes smem", Line);
    Kernel->LocalBytes += numberBefore(" bytes stack frame", Line);
    Kernel->SpillStores += numberBefore(" bytes spill stores", Line);
    Kernel->SpillLoads += numberBefore(" bytes spill loads", Line);
  }
  return Kernels;
}

namespace {

class Compiler {
public:
  /// An \p Architecture of zero is nvcc's default.
  Compiler(unsigned Architecture, const CompilerFlags &Flags,
           const Toolchain &Tools)
      : Architecture(Architecture), Flags(Flags), Tools(Tools) {}

  /// Must come first.
  Expected<KernelFigures> compileOriginal(StringRef File) {
    if (Error Failure =
            TemporaryFolder::create("unrecurse-report").moveInto(Scratch))
      return Failure;
    Copies = Scratch->path() + "/copies";
    return compile(File, /*Rewritten=*/false);
  }

  Expected<KernelFigures> compileRewritten(StringRef File,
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
    StringRef Name = Folder.empty() ? "." : Folder;
    return sys::fs::exists(Name) ? Copies + realPath(Name) : Folder.str();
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
    std::string Name = "sm_" + utostr(Architecture);
    for (GpuArchitecture Arch : Flags.Architectures)
      if (Arch.Suffix && Arch.Number == Architecture)
        return Name + Arch.Suffix;
    return Name;
  }

  Expected<KernelFigures> compile(StringRef File, bool Rewritten) const {
    std::string Nvcc = Tools.Cuda.Root + "/bin/nvcc";
    if (!sys::fs::can_execute(Nvcc))
      return createStringError("there is no '" + Nvcc + "'");
    std::vector<std::string> Args = {
        Nvcc, "-cubin", "-Xptxas=-v",
        "-w", "-o",     Scratch->path() + "/kernels.cubin"};
    if (Architecture)
      Args.push_back("-arch=" + architecture());
    append_range(Args, Flags.CodegenArgs);
    // The original may have been rewritten in place before.
    if (!Rewritten && mayIncludeRegions(File, Flags))
      append_values(Args, "-D", OffMacro.str());
    addSourceFlags(Args, Rewritten);
    if (!Tools.RuntimeDir.empty())
      append_values(Args, "-I", Tools.RuntimeDir);
    append_values(Args, "-x", "cu", Rewritten ? copyOf(File) : File.str());

    RunResult Ran = runProgram(
        Nvcc, Args,
        {.KeepsStdout = true, .KeepsStderr = true, .ReadsStdin = false});
    std::string Text = Ran.Stdout + Ran.Stderr + Ran.Problem;
    if (Ran.Status != 0)
      return createStringError("nvcc cannot compile it on its own " +
                               Twine(Rewritten ? "after" : "before") +
                               " the rewrite:\n" + StringRef(Text).rtrim());
    return KernelFigures{Architecture, readPtxasLog(Text)};
  }

  unsigned Architecture;
  const CompilerFlags &Flags;
  const Toolchain &Tools;
  std::unique_ptr<TemporaryFolder> Scratch;
  /// Holds each rewritten source under its absolute path.
  std::string Copies;
};

} // namespace

static void reserve(KernelReport &Kernel, const Gpu &Device) {
  uint64_t Threads = Device.residentThreads();
  Kernel.OnGpu = {Threads, Threads * Kernel.LocalBytes,
                  Threads * Kernel.StackLimit, Kernel.likelyBlockSize()};
}

static void readLogs(KernelReport &Kernel, const KernelFigures &Before,
                     const KernelFigures &After) {
  KernelOnGpu &Figures = *Kernel.OnGpu;
  Figures.Before = Before.find(Kernel);
  Figures.After = After.find(Kernel);
  Kernel.Likely = judge(Kernel, Figures.Before, Figures.After);
  if (Figures.After)
    Figures.ReservedByKernel =
        Figures.ResidentThreads * Figures.After->LocalBytes;
}

KernelFigures measureOriginal(StringRef File, unsigned Architecture,
                              const CompilerFlags &Flags,
                              const Toolchain &Tools) {
  return expectedToOptional(
             Compiler(Architecture, Flags, Tools).compileOriginal(File))
      .value_or(KernelFigures());
}

std::optional<unsigned> registerCap(const CompilerFlags &Flags) {
  static const Regex Flag("maxrregcount[= ,]([0-9]+)");
  std::string Args = join(Flags.CodegenArgs, " ");
  SmallVector<StringRef> Match;
  unsigned Count = 0;
  if (!Flag.match(Args, &Match) || !to_integer(Match[1], Count))
    return std::nullopt;
  return Count;
}

std::function<std::optional<unsigned>(StringRef)>
nativeRegisters(StringRef File, const CompilerFlags &Flags,
                const Toolchain &Tools) {
  return [File, &Flags, &Tools, Log = std::optional<KernelFigures>()](
             StringRef Symbol) mutable -> std::optional<unsigned> {
    if (!Flags.MayRunCompiler)
      return std::nullopt;
    if (!Log)
      Log = measureOriginal(
          File,
          Flags.Architectures.empty() ? 0 : Flags.Architectures.back().Number,
          Flags, Tools);
    // Without a figure the planner assumes the worst.
    unsigned Registers = Log->ByName.lookup(demangle(Symbol)).Registers;
    return Registers ? std::optional(Registers) : std::nullopt;
  };
}

Error measureKernels(MutableArrayRef<KernelReport> Kernels, StringRef File,
                     const Gpu &Device, const SourceSet &Sources,
                     const CompilerFlags &Flags, const Toolchain &Tools) {
  if (&Flags.targetOf(File) != &TargetInfo::cuda())
    return createStringError("it is not CUDA");
  std::vector<KernelReport *> InFile;
  for (KernelReport &Kernel : Kernels) {
    if (Kernel.File != sys::path::remove_leading_dotslash(File))
      continue;
    reserve(Kernel, Device);
    InFile.push_back(&Kernel);
  }
  if (InFile.empty())
    return Error::success();
  Compiler Nvcc(Device.Each.Architecture, Flags, Tools);
  Expected<KernelFigures> Before = Nvcc.compileOriginal(File);
  if (!Before)
    return Before.takeError();
  Expected<KernelFigures> After = Nvcc.compileRewritten(File, Sources);
  if (!After)
    return After.takeError();
  for (KernelReport *Kernel : InFile)
    readLogs(*Kernel, *Before, *After);
  return Error::success();
}

} // namespace unrecurse
