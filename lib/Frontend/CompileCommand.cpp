// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Finds the compiler in a command, and the files that it reads and writes.

#include "unrecurse/Frontend/CompileCommand.h"
#include "FlagParser.h"
#include "unrecurse/Frontend/NvccOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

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
  return isNvcc(Program) || isNamed(Program, "(clang|g|c)\\+\\+|clang|g?cc");
}

bool isCompilerOrWrapper(StringRef Program) {
  return isCompiler(Program) ||
         isNamed(Program, "s?ccache|buildcache|distcc|icecc");
}

static std::vector<std::string> tokenize(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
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
        expandOptionsFiles(tokenize((*Text)->getBuffer()), Directory, Result);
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
  bool MakesObjects = false, WritesDependencies = false;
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
  if (std::optional<CompileCommand::Operand> Input = locate(Path)) {
    Inputs.push_back({*Input});
    InputLanguages.push_back(NamedLanguage);
  } else if (!is_contained({".o", ".a", ".so"}, sys::path::extension(Path))) {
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
    MakesObjects = true;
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
  std::vector<std::string> Stems = Command.Outputs;
  if (Stems.empty())
    for (const CompileCommand::Source &Source : Command.Sources)
      Stems.push_back(resolvePath(OutputDir, sys::path::filename(Source.Path)));
  if (WritesDependencies && Command.DependencyFiles.empty())
    for (const std::string &Stem : Stems)
      Command.DependencyFiles.push_back(withExtension(Stem, "d"));
  if (MakesObjects && Command.Outputs.empty())
    for (const std::string &Stem : Stems)
      Command.Outputs.push_back(withExtension(Stem, "o"));
}

Error CommandReader::read() {
  ArrayRef<std::string> Args = Command.Args;
  const std::string *Program = find_if(Args, isCompiler);
  if (Program == Args.end())
    return createStringError("the command names no compiler");
  IsNvcc = isNvcc(*Program);

  auto FromEnvironment = [&](StringRef Name) {
    return tokenize(IsNvcc ? sys::Process::GetEnv(Name).value_or("") : "");
  };
  Flags = FromEnvironment("NVCC_PREPEND_FLAGS");
  FirstWritten = Flags.size();
  FirstInArgs = Program + 1 - Args.begin();
  append_range(Flags, Args.drop_front(FirstInArgs));
  append_range(Flags, FromEnvironment("NVCC_APPEND_FLAGS"));
  if (Error Failure =
          parseFlags(Flags, {IsNvcc ? CompilerKind::Nvcc : CompilerKind::Clang,
                             /*AllowsUnknownFlags=*/true, Directory,
                             [&](StringRef Name, StringRef Value) {
                               observe(Name, Value);
                             }})
              .moveInto(Command.Flags))
    return Failure;
  if (IsNvcc && StringRef(*Program).contains('/'))
    Command.Flags.NvccPath = resolvePath(Directory, *Program);
  else if (IsNvcc)
    if (ErrorOr<std::string> Path = sys::findProgramByName(*Program))
      Command.Flags.NvccPath = *Path;

  for (auto [Input, InForce] : zip(Inputs, InputLanguages)) {
    // nvcc's -x also covers the files before it.
    StringRef Kind = IsNvcc ? NamedLanguage : InForce;
    if (Kind.empty())
      Kind = sys::path::extension(Input.Path).substr(1);
    bool IsCuda = Kind == "cu" || Kind == "cuda";
    Input.Is = IsCuda ? Language::Cuda : Language::Cxx;
    if (Input.Path != "-" &&
        (IsCuda || is_contained({"c++", "cc", "cpp", "cxx", "C"}, Kind)))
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
