// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Declares the options, and checks that they make sense together.

#include "CommandLine.h"
#include "unrecurse/Frontend/CompileCommand.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unrecurse {
namespace {

constexpr StringLiteral Overview =
    "rewrites recursive CUDA, HIP and SYCL device functions as loops";

constexpr StringLiteral Epilogue = R"(
Flags after -- are read as nvcc or clang reads them, as in
  unrecurse -i kernel.cu -- -std=c++20 -arch=sm_90 -Iinclude

Other ways to run it:
  unrecurse --nvrtc --self-contained -    rewrite stdin, to compile at run time
  unrecurse -i -p build                   rewrite a whole project
  unrecurse [options] nvcc ARG...         compile rewritten copies; also clang++
  unrecurse --tune -- COMMAND...          time the original and the loops, and
                                          save what is best for each cycle

A comment before a function overrides the options:
  // unrecurse: stack=shared max-depth=24 block-size=128
  // unrecurse: skip

Exit status: 0 done; 1 recursion or a stale loop found by --check, or recursion
left under --strict; 2 bad usage or input. With a compiler, otherwise the
compiler's.
)";

struct Parser {
  cl::list<std::string> Files{cl::Positional,
                              cl::desc("FILE... [-- COMPILER_FLAG...]")};

  cl::OptionCategory Input{"Input options"};
  cl::opt<std::string> BuildDir{
      "p", cl::value_desc("DIR"), cl::cat(Input),
      cl::desc("Take files and flags from DIR/compile_commands.json")};
  cl::opt<unsigned> Jobs{
      "j", cl::Prefix, cl::value_desc("N"), cl::cat(Input),
      cl::desc("Parse N files at once (default: one for each core)")};
  cl::opt<bool> Launch{
      "launch", cl::cat(Input),
      cl::desc("What follows is a compile command, whatever it starts with")};
  cl::opt<bool> Nvrtc{"nvrtc", cl::cat(Input),
                      cl::desc("Read files and flags as NVRTC does")};
  cl::list<std::string> NameExpressions{
      "name-expression", cl::value_desc("NAME"), cl::cat(Input),
      cl::desc("With --nvrtc, instantiate a kernel such as 'sum<float>'")};

  cl::OptionCategory Output{"Output options (default: stdout)"};
  cl::opt<std::string> OutputFile{"o", cl::value_desc("FILE"), cl::cat(Output),
                                  cl::desc("Write the result to FILE")};
  cl::opt<bool> InPlace{"i", cl::cat(Output),
                        cl::desc("Rewrite files and their headers in place")};
  cl::opt<std::string> OutDir{
      "out-dir", cl::value_desc("DIR"), cl::cat(Output),
      cl::desc("Write the files and their headers to a tree in DIR")};
  cl::opt<bool> Diff{"diff", cl::cat(Output), cl::desc("Print a unified diff")};
  cl::opt<bool> Check{
      "check", cl::cat(Output),
      cl::desc("Change nothing; list each cycle, and each stale loop")};
  cl::opt<bool> Undo{"undo", cl::cat(Output),
                     cl::desc("Take out the code that -i generated")};
  cl::opt<bool> SelfContained{
      "self-contained", cl::cat(Output),
      cl::desc("Put the parts of the runtime that are used into the result")};
  cl::opt<std::string> FilesRead{
      "files-read", cl::value_desc("FILE"), cl::cat(Output),
      cl::desc("List in FILE the sources and headers that were read")};
  cl::opt<std::string> Report{
      "report", cl::ValueOptional, cl::value_desc("FORMAT"), cl::cat(Output),
      cl::desc("Print each cycle's plan, as text (default) or json")};
  cl::opt<std::string> Device{
      "gpu", cl::value_desc("NAME"), cl::cat(Output),
      cl::desc("Report memory, registers and occupancy on this GPU")};

  cl::OptionCategory Rewriting{"Rewriting options"};
  cl::opt<std::string> Stack{
      "stack", cl::value_desc("KIND"), cl::init("auto"), cl::cat(Rewriting),
      cl::desc("Where frames live: auto (default), local, shared, global, "
               "warp, block or pool")};
  cl::opt<unsigned> MaxDepth{
      "max-depth", cl::value_desc("N"), cl::cat(Rewriting),
      cl::desc("Expect at most N nested calls, and trap beyond them")};
  cl::list<std::string> Exclude{"exclude", cl::value_desc("GLOB"),
                                cl::cat(Rewriting),
                                cl::desc("Leave matching files alone")};
  cl::opt<bool> Host{
      "host", cl::cat(Rewriting),
      cl::desc("Also rewrite host functions, in CUDA and C++ files")};
  cl::opt<unsigned> SharedBytes{
      "shared-bytes", cl::value_desc("N"), cl::cat(Rewriting),
      cl::desc("Give a shared stack N bytes for each thread")};
  cl::opt<bool> NoSharedMemory{
      "no-shared-memory", cl::cat(Rewriting),
      cl::desc("Keep --stack=auto from using shared memory")};
  cl::opt<unsigned> StackLimit{
      "stack-limit", cl::value_desc("BYTES"), cl::cat(Rewriting),
      cl::desc("The cudaLimitStackSize that other code sets")};
  cl::opt<bool> WholeProgram{
      "whole-program", cl::cat(Rewriting),
      cl::desc("Assume no device callers beyond the files given")};
  cl::list<std::string> DisabledPasses{"disable-pass", cl::value_desc("NAME"),
                                       cl::CommaSeparated, cl::cat(Rewriting),
                                       cl::desc("Turn off an optimisation")};
  cl::opt<std::string> ChoicesFile{
      "choices", cl::value_desc("FILE"), cl::cat(Rewriting),
      cl::desc("Use FILE in place of the nearest .unrecurse-choices")};
  cl::opt<bool> Strict{"strict", cl::cat(Rewriting),
                       cl::desc("Make a cycle left recursive an error")};
  cl::opt<bool> PrintIR{"print-ir", cl::Hidden, cl::cat(Rewriting),
                        cl::desc("Print the IR after the passes")};

  cl::OptionCategory Runtime{"Runtime options"};
  cl::opt<bool> IncludeDir{
      "include-dir", cl::cat(Runtime),
      cl::desc("Print the folder that holds unrecurse/stack.cuh")};
  cl::opt<std::string> CopyRuntime{
      "copy-runtime", cl::value_desc("DIR"), cl::cat(Runtime),
      cl::desc("Copy the runtime to DIR/unrecurse")};

  cl::OptionCategory Tuning{"Tuning options"};
  cl::opt<bool> Tune{
      "tune", cl::cat(Tuning),
      cl::desc(
          "Time a command that builds and runs, and save the best choices")};
  cl::opt<unsigned> TuneRuns{
      "tune-runs", cl::value_desc("N"), cl::cat(Tuning),
      cl::desc("Time N runs for each trial (default: 3)")};
  cl::list<unsigned> TuneBudgets{
      "tune-budgets", cl::value_desc("N,..."), cl::CommaSeparated,
      cl::cat(Tuning),
      cl::desc("The shared bytes to try (default: 32,64,128,256)")};
  cl::opt<std::string> TuneTime{
      "tune-time", cl::value_desc("REGEX"), cl::cat(Tuning),
      cl::desc("Take the time from the output, as the first group of REGEX")};
  cl::list<std::string> TuneIgnore{
      "tune-ignore", cl::value_desc("REGEX"), cl::cat(Tuning),
      cl::desc("Do not compare output that matches")};

  cl::extrahelp Help{Epilogue};

  Error readInput(Request &Result) const;
  Error readOutput(Request &Result) const;
  Error readRewriting(Options &Result) const;
  Error readLauncher(Request &Result) const;
  Expected<Invocation> readTuning(std::vector<std::string> Command) const;
  Expected<Invocation> read(Request Result) const;
};

} // namespace

/// libLLVM registers hundreds of options of its own.
static void removeLLVMOptions() {
  std::vector<cl::Option *> Unwanted;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (!is_contained({"help", "h", "version"}, Name))
      Unwanted.push_back(Option);
  for (cl::Option *Option : Unwanted)
    Option->removeArgument();
  cl::getRegisteredOptions()["help"]->setDescription("Display this help");
}

Error Parser::readInput(Request &Result) const {
  if (is_contained(Files, "-")) {
    if (Files.size() > 1 || !BuildDir.empty())
      return createStringError("stdin cannot go with other files, or with -p");
    if (InPlace || !OutDir.empty() || Diff || Device.getNumOccurrences())
      return createStringError(
          "-i, --out-dir, --diff and --gpu need a file, not stdin");
  }
  if (Nvrtc && (!BuildDir.empty() || Host || Device.getNumOccurrences()))
    return createStringError("--nvrtc cannot go with -p, --host or --gpu");
  if (!Nvrtc && !NameExpressions.empty())
    return createStringError("--name-expression needs --nvrtc");

  Result.Files.assign(Files.begin(), Files.end());
  Result.BuildDir = BuildDir;
  Result.Jobs = Jobs;
  Result.Nvrtc = Nvrtc;
  Result.NameExpressions.assign(NameExpressions.begin(), NameExpressions.end());
  return Error::success();
}

Error Parser::readOutput(Request &Result) const {
  using Kind = Destination::Kind;
  const bool Chosen[] = {!OutputFile.empty(), InPlace, !OutDir.empty(), Diff,
                         Check};
  if (count(Chosen, true) > 1)
    return createStringError(
        "give only one of -o, -i, --out-dir, --diff and --check");

  if (Undo && (Check || SelfContained || Report.getNumOccurrences()))
    return createStringError(
        "--undo cannot go with --check, --report or --self-contained");

  if (Report.getNumOccurrences()) {
    if (!is_contained({"", "text", "json"}, StringRef(Report)))
      return createStringError("--report takes 'text' or 'json', not '" +
                               Report + "'");
    if (Diff || OutputFile == "-")
      return createStringError("--report needs stdout for itself; write the "
                               "result with -o FILE, -i or --out-dir");
    Result.Report = Report == "json" ? ReportFormat::Json : ReportFormat::Text;
  }

  if (Device.getNumOccurrences()) {
    if (!Result.Report)
      return createStringError("--gpu needs --report");
    if (Error Failure = findGpu(Device).moveInto(Result.Device))
      return Failure;
  }

  if (!OutputFile.empty())
    Result.Output = {OutputFile == "-" ? Kind::Stdout : Kind::File, OutputFile};
  else if (!OutDir.empty())
    Result.Output = {Kind::Folder, OutDir};
  else if (InPlace)
    Result.Output = {Kind::InPlace};
  else if (Diff)
    Result.Output = {Kind::Diff};
  else if (Check || Result.Report)
    Result.Output = {Kind::Nowhere};

  if ((Files.size() > 1 || (Files.empty() && !BuildDir.empty())) &&
      Result.Output.holdsOneFile())
    return createStringError(
        "several files need -i, --out-dir, --diff or --check");
  if (SelfContained && !Result.Output.holdsOneFile())
    return createStringError("--self-contained writes to stdout or -o");
  Result.SelfContained = SelfContained;
  Result.FilesRead = FilesRead;
  return Error::success();
}

Error Parser::readRewriting(Options &Result) const {
  std::optional<StackKind> Kind = parseStackKind(Stack);
  if (!Kind)
    return createStringError("--stack takes one of " +
                             join(stackKindNames(), ", ") + ", not '" + Stack +
                             "'");
  Result.Defaults.Stack = *Kind;

  if (MaxDepth.getNumOccurrences()) {
    if (MaxDepth == 0)
      return createStringError("--max-depth must be at least 1");
    Result.Defaults.MaxDepth = MaxDepth;
  }

  if (SharedBytes.getNumOccurrences()) {
    if (SharedBytes == 0)
      return createStringError("--shared-bytes must be at least 1");
    Result.Defaults.SharedBytes = SharedBytes;
  }
  if (StackLimit.getNumOccurrences())
    Result.StackLimit = StackLimit;
  Result.NoSharedMemory = NoSharedMemory;
  Result.WholeProgram = WholeProgram;

  for (const std::string &Name : DisabledPasses) {
    std::optional<Pass> Disabled = parsePass(Name);
    if (!Disabled)
      return createStringError("--disable-pass takes " +
                               join(passNames(), ", ") + ", not '" + Name +
                               "'");
    Result.DisabledPasses.insert(*Disabled);
  }

  for (const std::string &Glob : Exclude) {
    // A pattern refers to its text, and outlives this parser.
    static BumpPtrAllocator Patterns;
    StringRef Text = sys::path::remove_leading_dotslash(Glob).copy(Patterns);
    Expected<GlobPattern> Pattern = GlobPattern::create(Text);
    if (!Pattern)
      return createStringError("--exclude '" + Glob +
                               "': " + llvm::toString(Pattern.takeError()));
    Result.Exclude.push_back(std::move(*Pattern));
  }
  return Error::success();
}

/// The first option that was given and that \p Test holds for.
static std::optional<std::string>
findGiven(function_ref<bool(const cl::Option &)> Test) {
  std::set<std::string> Names;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Option->getNumOccurrences() && Test(*Option))
      Names.insert((Name.size() == 1 ? "-" : "--") + Name.str());
  return Names.empty() ? std::nullopt : std::optional(*Names.begin());
}

static bool isIn(const cl::Option &Option, const cl::OptionCategory &Category) {
  return is_contained(Option.Categories, &Category);
}

Error Parser::readLauncher(Request &Result) const {
  if (auto Name = findGiven([&](const cl::Option &Option) {
        return !isIn(Option, Rewriting) && &Option != &Report;
      }))
    return createStringError(*Name + " cannot go with a compiler");
  Result.Output = {Destination::Kind::Nowhere};
  return Error::success();
}

Expected<Invocation>
Parser::readTuning(std::vector<std::string> Command) const {
  if (auto Name = findGiven([&](const cl::Option &Option) {
        return !isIn(Option, Tuning) && &Option != &ChoicesFile;
      }))
    return createStringError(*Name + " cannot go with --tune; give it to the "
                                     "launcher in the command");
  if (Command.empty() || !Files.empty())
    return createStringError("--tune takes '--' and a command that builds and "
                             "runs, as in: unrecurse --tune -- make bench");
  TuningRequest Result{
      .Command = std::move(Command),
      .TimePattern = TuneTime,
      .IgnoredPatterns = {TuneIgnore.begin(), TuneIgnore.end()},
      .ChoicesFile = ChoicesFile};
  if (TuneRuns.getNumOccurrences())
    Result.Runs = TuneRuns;
  if (!TuneBudgets.empty())
    Result.SharedBudgets.assign(TuneBudgets.begin(), TuneBudgets.end());
  if (Result.Runs == 0 || is_contained(Result.SharedBudgets, 0U))
    return createStringError(
        "--tune-runs and --tune-budgets must be at least 1");
  return Result;
}

Expected<Invocation> Parser::read(Request Result) const {
  if (Launch || (Result.isLauncher() && !Files.empty()))
    return createStringError(
        "--launch takes a compile command, in place of files");
  for (const auto *Path : {&OutputFile, &OutDir, &CopyRuntime, &BuildDir,
                           &ChoicesFile, &FilesRead})
    if (Path->getNumOccurrences() && Path->empty())
      return createStringError("the path after " +
                               Twine(Path->ArgStr.size() == 1 ? "-" : "--") +
                               Path->ArgStr + " is empty");
  if (Tune)
    return readTuning(std::move(Result.CompilerArgs));
  if (auto Name = findGiven(
          [&](const cl::Option &Option) { return isIn(Option, Tuning); }))
    return createStringError(*Name + " needs --tune");
  bool HasInput = !Files.empty() || !BuildDir.empty();
  if (!HasInput && !Result.isLauncher() && !IncludeDir && CopyRuntime.empty())
    return createStringError("no input file; see 'unrecurse --help'");
  if (HasInput && IncludeDir)
    return createStringError("--include-dir takes no files");

  Result.ChoicesFile = ChoicesFile;
  Result.Undo = Undo;
  Result.Check = Check;
  Result.Strict = Strict;
  // Host code may have been rewritten.
  Result.Rewriting.Host = Host || (Undo && !Nvrtc);
  Result.Rewriting.PrintIR = PrintIR;
  Result.PrintIncludeDir = IncludeDir;
  Result.CopyRuntimeTo = CopyRuntime;
  if (Error Failure = readInput(Result))
    return Failure;
  if (Error Failure = readOutput(Result))
    return Failure;
  if (Result.isLauncher())
    if (Error Failure = readLauncher(Result))
      return Failure;
  if (Error Failure = readRewriting(Result.Rewriting))
    return Failure;
  return Result;
}

/// Moves the arguments that are not the tool's own into \p Result: those after
/// `--` or `--launch`, or a compiler in the place of the first file and all
/// after it.
static std::vector<const char *> takeOwnArguments(ArrayRef<const char *> Args,
                                                  Request &Result) {
  std::vector<const char *> Own = {Args.consume_front()};
  for (bool HasFile = false; !Args.empty();) {
    StringRef Arg = Args.front();
    if (Arg == "--") {
      append_range(Result.CompilerArgs, Args.drop_front());
      break;
    }
    if (Arg == "--launch" && Args.size() > 1) {
      append_range(Result.Compile, Args.drop_front());
      break;
    }
    bool IsOption = Arg.starts_with("-") && Arg != "-";
    // As when CMake's launcher is set for a project and for a target.
    if (!IsOption && !HasFile && sys::path::filename(Arg) == "unrecurse") {
      Args.consume_front();
      continue;
    }
    if (!IsOption && !HasFile && isCompilerOrWrapper(Arg)) {
      append_range(Result.Compile, Args);
      break;
    }
    HasFile |= !IsOption;
    Own.push_back(Args.consume_front());
    const cl::Option *Option =
        IsOption ? cl::getRegisteredOptions().lookup(Arg.ltrim('-')) : nullptr;
    if (Option && Option->getValueExpectedFlag() == cl::ValueRequired &&
        !Args.empty())
      Own.push_back(Args.consume_front());
  }
  return Own;
}

std::optional<Invocation> parseCommandLine(ArrayRef<const char *> Args) {
  removeLLVMOptions();
  Parser Options;
  Request Rest;
  std::vector<const char *> Own = takeOwnArguments(Args, Rest);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "unrecurse " UNRECURSE_VERSION " (Clang " CLANG_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(static_cast<int>(Own.size()), Own.data(),
                                   Overview, &errs()))
    return std::nullopt;
  Expected<Invocation> Result = Options.read(std::move(Rest));
  if (Result)
    return std::move(*Result);
  printError(Result.takeError());
  return std::nullopt;
}

} // namespace unrecurse
