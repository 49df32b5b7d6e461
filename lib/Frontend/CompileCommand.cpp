// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the compiler in a command, and the files that it reads and writes.

#include "unrecurse/Frontend/CompileCommand.h"
#include "FlagParser.h"
#include "unrecurse/Frontend/NvccOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace unrecurse {

/// Allows for a target before the name, and a version or a variant after it.
static bool isNamed(StringRef Program, StringRef Names) {
  return Regex(
             ("(^|[-_])(" + Names + ")([-_][^.]*)?(\\.[0-9]+)*(\\.sh)?$").str())
      .match(sys::path::filename(Program));
}

static bool isNvcc(StringRef Program) { return isNamed(Program, "nvcc"); }

static bool isCompiler(StringRef Program) {
  return isNvcc(Program) ||
         isNamed(Program,
                 "(clang|g|c|nvc|mpic)\\+\\+|clang|g?cc|mpi(cc|cxx|CC)|"
                 "hipcc|amdclang(\\+\\+)?|icp?x|acpp|dpcpp|syclcc");
}

static bool isCache(StringRef Program) {
  return isNamed(Program, "s?ccache|buildcache|distcc|icecc");
}

bool isCompilerOrWrapper(StringRef Program) {
  return isCompiler(Program) || isCache(Program);
}

/// Empty if there is no such program.
static std::string pathOfProgram(StringRef Program, StringRef Directory) {
  if (Program.contains('/'))
    return resolvePath(Directory, Program);
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  return Path ? *Path : "";
}

/// Whether \p Program has nvcc compile C++ files as CUDA, as Kokkos's
/// nvcc_wrapper does. It is not run to find out: a compilation database may
/// name any program.
static bool makesCxxCuda(StringRef Program, StringRef Directory) {
  std::string Name = Program.str();
  if (isNamed(Name, "mpi(c\\+\\+|cxx|CC)"))
    for (StringRef Variable : {"OMPI_CXX", "MPICH_CXX"})
      Name = sys::Process::GetEnv(Variable).value_or(Name);
  if (isNamed(Name, "nvcc_wrapper"))
    return true;
  auto Script = MemoryBuffer::getFile(pathOfProgram(Name, Directory),
                                      /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  return Script && (*Script)->getBuffer().starts_with("#!") &&
         Regex("^[^#]*-x[ =]?cu([^a-z]|$)", Regex::Newline)
             .match((*Script)->getBuffer());
}

static bool isLinkerInput(StringRef Path) {
  return is_contained({".o", ".obj", ".a", ".so"},
                      sys::path::extension(Path)) ||
         sys::path::filename(Path).contains(".so.");
}

/// The files are known to be readable, and not to include themselves.
static void expandOptionsFiles(ArrayRef<std::string> Args, StringRef Directory,
                               std::vector<std::string> &Result) {
  for (size_t Index = 0; Index < Args.size(); ++Index) {
    StringRef Files = Args[Index];
    std::optional<NvccOption> Option = matchNvccOption(Files);
    if (Option && Option->Name == "options-file") {
      Files = Option->Value ? *Option->Value : StringRef(Args[++Index]);
    } else if (!Files.consume_front("@")) {
      Result.push_back(Args[Index]);
      continue;
    }
    for (StringRef File : split(Files, ','))
      if (auto Text = MemoryBuffer::getFile(resolvePath(Directory, File)))
        expandOptionsFiles(splitArguments((*Text)->getBuffer()), Directory,
                           Result);
  }
}

static std::string withExtension(StringRef Path, StringRef Extension) {
  SmallString<256> Result(Path);
  sys::path::replace_extension(Result, Extension);
  return Result.str().str();
}

namespace {

class CommandReader {
public:
  CommandReader(ArrayRef<std::string> Args, StringRef Directory)
      : Directory(Directory) {
    Command.Args = Args;
  }

  Error read();

  CompileCommand Command;
  bool HasSourceInOptionsFile = false;

private:
  void observe(StringRef Name, StringRef Value);
  std::optional<CompileCommand::Operand> locate(StringRef Value) const;
  void addInput(StringRef Path);
  void nameOutputs();

  StringRef Directory;
  bool IsNvcc = false;
  /// The compiler's flags: those of the environment around those of Args.
  std::vector<std::string> Flags;
  size_t FirstWritten = 0, FirstInArgs = 0;
  std::vector<CompileCommand::Source> Inputs;
  /// The value of `-x` that was in force at each input, and the latest.
  std::vector<std::string> InputLanguages;
  std::string NamedLanguage, OutputDir;
  /// Of the files that are made in place of a program.
  std::string OutputExtension;
  bool WritesDependencies = false;
};

} // namespace

std::optional<CompileCommand::Operand>
CommandReader::locate(StringRef Value) const {
  for (size_t Index = FirstInArgs; Index < Command.Args.size(); ++Index) {
    StringRef Arg = Flags[Index - FirstInArgs + FirstWritten];
    if (std::less_equal()(Arg.begin(), Value.begin()) &&
        std::less_equal()(Value.end(), Arg.end()))
      return {{Value.str(), Index, size_t(Value.begin() - Arg.begin())}};
  }
  return std::nullopt;
}

void CommandReader::addInput(StringRef Path) {
  if (isLinkerInput(Path)) {
    Command.HasLinkerInputs = true;
    Command.LinkerInputs.push_back(Path.str());
  } else if (std::optional<CompileCommand::Operand> Input = locate(Path)) {
    Inputs.push_back({*Input});
    InputLanguages.push_back(NamedLanguage);
  } else {
    HasSourceInOptionsFile = true;
  }
}

void CommandReader::observe(StringRef Name, StringRef Value) {
  using Action = CompileCommand::Action;
  if (Name.empty()) {
    addInput(Value);
  } else if (Name == "x") {
    NamedLanguage = Value == "none" ? "" : Value;
  } else if (Name == "pre-include") {
    for (StringRef Path : split(Value, ','))
      if (std::optional<CompileCommand::Operand> Include = locate(Path))
        Command.ForcedIncludes.push_back(*Include);
  } else if (Name == "output-file") {
    Command.Outputs = {Value.str()};
  } else if (Name == "output-directory") {
    OutputDir = Value;
  } else if (Name == "dependency-output") {
    Command.DependencyFiles.push_back(Value.str());
  } else if (Name.ends_with("dependencies-with-compile")) {
    WritesDependencies = true;
  } else if (is_contained({"compile", "device-c", "device-w"}, Name)) {
    if (OutputExtension.empty())
      OutputExtension = "o";
  } else if (is_contained({"ptx", "cubin", "fatbin"}, Name)) {
    OutputExtension = Name;
  } else if (Name == "library") {
    Command.HasLinkerInputs = true;
  } else if (Name == "keep" || Name == "save-temps") {
    Command.KeepsIntermediates = true;
  } else if (Name == "preprocess" || Name == "run") {
    Command.Does = std::max(Command.Does,
                            Name == "run" ? Action::Run : Action::Preprocess);
  } else if (is_contained({"generate-dependencies",
                           "generate-nonsystem-dependencies", "dryrun",
                           "clean-targets", "help", "version"},
                          Name)) {
    Command.Does = Action::Inform;
  }
}

void CommandReader::nameOutputs() {
  Command.OnlyCompiles = !OutputExtension.empty();
  std::vector<std::string> Stems = Command.Outputs;
  if (Stems.empty())
    for (const CompileCommand::Source &Source : Command.Sources)
      Stems.push_back(resolvePath(OutputDir, sys::path::filename(Source.Path)));
  if (WritesDependencies && Command.DependencyFiles.empty())
    for (const std::string &Stem : Stems)
      Command.DependencyFiles.push_back(withExtension(Stem, "d"));
  if (!OutputExtension.empty() && Command.Outputs.empty())
    for (const std::string &Stem : Stems)
      Command.Outputs.push_back(withExtension(Stem, OutputExtension));
}

Error CommandReader::read() {
  ArrayRef<std::string> Args = Command.Args;
  const std::string *Program = find_if(Args, isCompiler);
  bool IsKnown = Program != Args.end();
  if (!IsKnown)
    Program = find_if_not(Args, isCache);
  bool IsWrapper = Program != Args.end() && makesCxxCuda(*Program, Directory);
  // Any other program is taken for a C++ compiler.
  if (Program == Args.end() ||
      (!IsKnown && !IsWrapper && any_of(Args, [](StringRef Arg) {
        return Arg.ends_with(".cu") || Arg == "cu";
      })))
    return createStringError("the command names no compiler");
  IsNvcc = IsWrapper || isNvcc(*Program);

  bool IsHipcc = isNamed(*Program, "hipcc");

  auto FromEnvironment = [&](bool IsRead, StringRef Name) {
    return splitArguments(IsRead ? sys::Process::GetEnv(Name).value_or("")
                                 : "");
  };
  Flags = FromEnvironment(IsNvcc, "NVCC_PREPEND_FLAGS");
  FirstWritten = Flags.size();
  FirstInArgs = Program + 1 - Args.begin();
  append_range(Flags, Args.drop_front(FirstInArgs));
  append_range(Flags, FromEnvironment(IsNvcc, "NVCC_APPEND_FLAGS"));
  append_range(Flags, FromEnvironment(IsHipcc, "HIPCC_COMPILE_FLAGS_APPEND"));
  if (Error Failure =
          parseFlags(Flags, {IsNvcc ? CompilerKind::Nvcc : CompilerKind::Clang,
                             /*AllowsUnknownFlags=*/true, Directory,
                             [&](StringRef Name, StringRef Value) {
                               observe(Name, Value);
                             }})
              .moveInto(Command.Flags))
    return Failure;
  if (IsKnown && !IsWrapper)
    Command.Flags.CompilerPath = pathOfProgram(*Program, Directory);
  bool IsSycl = Command.Flags.Sycl || isNamed(*Program, "dpcpp");
  bool CxxIsCuda = IsWrapper && !is_contained(Args, "--host-only");

  for (auto [Input, InForce] : zip(Inputs, InputLanguages)) {
    // nvcc's -x also covers the files before it.
    StringRef Kind = IsNvcc ? NamedLanguage : InForce;
    bool IsUnnamed = Kind.empty();
    if (IsUnnamed)
      Kind = sys::path::extension(Input.Path).substr(1);
    bool IsCxx = is_contained({"c++", "cc", "cpp", "cxx", "C"}, Kind);
    bool IsCuda = Kind == "cu" || Kind == "cuda" || (IsCxx && CxxIsCuda);
    bool IsHip = Kind == "hip" || (IsHipcc && IsUnnamed && (IsCuda || IsCxx));
    Input.Is = IsHip    ? Language::Hip
               : IsCuda ? Language::Cuda
               : IsSycl ? Language::Sycl
                        : Language::Cxx;
    if (!IsHip && !IsCuda && !IsCxx)
      Command.OtherSources.push_back(Input.Path);
    else if (Input.Path != "-")
      Command.Sources.push_back(Input);
  }
  nameOutputs();
  return Error::success();
}

CompilerFlags CompileCommand::flagsFor(const Source &File, bool Host) const {
  CompilerFlags Result = Flags;
  Result.NamedLanguage = File.Is;
  Result.ReadsHostCode = Host;
  return Result;
}

Expected<CompileCommand> parseCompileCommand(ArrayRef<std::string> Args,
                                             StringRef Directory) {
  CommandReader AsGiven(Args, Directory);
  if (Error Failure = AsGiven.read())
    return Failure;
  if (!AsGiven.HasSourceInOptionsFile)
    return std::move(AsGiven.Command);

  std::vector<std::string> Expanded;
  expandOptionsFiles(Args, Directory, Expanded);
  CommandReader Reader(Expanded, Directory);
  if (Error Failure = Reader.read())
    return Failure;
  return std::move(Reader.Command);
}

} // namespace unrecurse
