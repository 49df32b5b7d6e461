// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Takes each file's flags from the command line or from compile_commands.json.

#include "Inputs.h"
#include "unrecurse/Driver/OtherLanguages.h"
#include "unrecurse/Frontend/CompileCommand.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace unrecurse {

using Paths = std::set<std::string>;

static Expected<std::vector<Unit>> unitsFromFlags(const Request &Command,
                                                  Paths &Program) {
  Expected<CompilerFlags> Flags =
      Command.Nvrtc
          ? parseCompilerFlags(Command.CompilerArgs, CompilerKind::Nvrtc)
          : parseCompilerFlags(withNvccEnvironment(Command.CompilerArgs));
  if (!Flags)
    return Flags.takeError();
  Flags->ReadsHostCode = Command.Rewriting.Host;
  Flags->NameExpressions = Command.NameExpressions;
  std::vector<Unit> Units;
  for (const std::string &Given : Command.Files) {
    std::string File = Given == "-" ? StdinName.str() : Given;
    if (std::optional<OtherLanguage> Other = findOtherLanguage(
            File, Command.CompilerArgs, /*HasAllFlags=*/false))
      return Other->refuse(File);
    Units.push_back({File, *Flags});
    if (std::optional<Language> Dialect =
            guessDialect(File, Command.CompilerArgs);
        Dialect && !Command.Nvrtc)
      Units.back().Flags.NamedLanguage = Dialect;
    Program.insert(realPath(File));
  }
  return Units;
}

static Expected<std::vector<tooling::CompileCommand>>
readDatabase(const std::string &Path) {
  if (!sys::fs::exists(Path))
    return createStringError("there is no '" + Path +
                             "'; with CMake, configure with "
                             "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  std::string Problem;
  auto Database = tooling::JSONCompilationDatabase::loadFromFile(
      Path, Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return createStringError("cannot read '" + Path + "': " + Problem);
  return Database->getAllCompileCommands();
}

/// Nothing if \p Entry does not compile \p File in a language that is wanted.
static Expected<std::optional<CompilerFlags>>
flagsOf(tooling::CompileCommand Entry, StringRef File, const Request &Command) {
  bool Host = Command.Rewriting.Host;
  append_range(Entry.CommandLine, Command.CompilerArgs);
  Expected<CompileCommand> Compile =
      parseCompileCommand(Entry.CommandLine, Entry.Directory);
  if (!Compile && File.ends_with(".cu"))
    return createStringError("in the command for '" + File +
                             "': " + llvm::toString(Compile.takeError()));
  // Such as an assembler's.
  if (!Compile) {
    consumeError(Compile.takeError());
    return std::nullopt;
  }
  for (const CompileCommand::Source &Source : Compile->Sources)
    if ((Host || Source.Is != Language::Cxx) &&
        realPath(resolvePath(Entry.Directory, Source.Path)) == File)
      return Compile->flagsFor(Source, Host);
  return std::nullopt;
}

/// Tells the user of a file that is passed over although it may have the
/// recursion that they look for. That is an error if they named it, or if
/// success would promise that there is none.
static Error passOver(StringRef File, const OtherLanguage &Other,
                      const Request &Command) {
  if (!Command.Files.empty())
    return Other.refuse(File);
  if (!Other.HasDeviceCode && !Command.Rewriting.Host)
    return Error::success();
  std::string Text = llvm::toString(Other.refuse(File));
  if (Command.Check || Command.Strict)
    return createStringError(Text + "; leave it out with --exclude");
  WithColor::warning(errs(), "unrecurse") << Text << '\n';
  return Error::success();
}

/// Equal for two commands that read \p File alike.
static std::string readingOf(StringRef File, const CompilerFlags &Flags) {
  std::string Reading =
      formatv("{0} {1} {2} {3} {4} {5} ", File, int(Flags.Dialect),
              int(Flags.languageOf(File)), Flags.AmdArchitecture,
              Flags.RelocatableDeviceCode, Flags.OptiX);
  for (GpuArchitecture Architecture : Flags.Architectures)
    Reading += utostr(Architecture.Number) + Architecture.Suffix;
  return Reading + join(Flags.ClangArgs, "\n");
}

static Expected<std::vector<Unit>> unitsFromDatabase(const Request &Command,
                                                     Paths &Program) {
  std::string Path =
      sys::fs::is_regular_file(Command.BuildDir)
          ? Command.BuildDir
          : resolvePath(Command.BuildDir, "compile_commands.json");
  Expected<std::vector<tooling::CompileCommand>> Entries = readDatabase(Path);
  if (!Entries)
    return Entries.takeError();

  StringSet<> Wanted, Known, Readings;
  for (const std::string &File : Command.Files)
    Wanted.insert(realPath(File));
  std::vector<Unit> Units;
  for (const tooling::CompileCommand &Entry : *Entries) {
    std::string File = resolvePath(Entry.Directory, Entry.Filename);
    std::string Real = realPath(File);
    // A file that is left out may still call into the others.
    Program.insert(Real);
    if (Wanted.empty() ? Command.Rewriting.excludes(Real)
                       : !Wanted.contains(Real))
      continue;
    Expected<std::optional<CompilerFlags>> Flags =
        flagsOf(Entry, Real, Command);
    if (!Flags)
      return Flags.takeError();
    Language Is = *Flags ? (*Flags)->languageOf(File) : Language::Cxx;
    if (std::optional<OtherLanguage> Other = findOtherLanguage(
            File, Entry.CommandLine, /*HasAllFlags=*/true, Is)) {
      if (Error Failure = passOver(File, *Other, Command))
        return Failure;
      continue;
    }
    if (*Flags && Readings.insert(readingOf(Real, **Flags)).second) {
      Units.push_back({File, std::move(**Flags)});
      Known.insert(Real);
    }
  }

  for (const std::string &File : Command.Files)
    if (!Known.contains(realPath(File)))
      return createStringError(
          "'" + Path + "' has no command that compiles '" + File +
          "' as CUDA, HIP or SYCL; for a header, name a file that "
          "includes it");
  if (Units.empty())
    return createStringError("'" + Path + "' has no CUDA, HIP or SYCL files");
  return Units;
}

namespace {

/// Leaves its files the names that they were given, as the disk has none.
struct FilesOffDisk : vfs::InMemoryFileSystem {
  std::error_code getRealPath(const Twine &, SmallVectorImpl<char> &) override {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
};

} // namespace

/// Makes stdin a file of the working directory.
static Error addStdin(Toolchain &Tools) {
  auto Text = MemoryBuffer::getSTDIN();
  if (!Text)
    return createStringError("cannot read stdin: " + Text.getError().message());
  auto Stdin = makeIntrusiveRefCnt<FilesOffDisk>();
  auto Files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Tools.Files);
  Files->pushOverlay(Stdin);
  Stdin->addFile(StdinName, 0, std::move(*Text));
  Tools.Files = Files;
  return Error::success();
}

Expected<std::vector<Unit>> findUnits(const Request &Command,
                                      StringRef Executable,
                                      std::vector<std::string> &ProgramFiles) {
  Paths Program;
  Expected<std::vector<Unit>> Units = Command.BuildDir.empty()
                                          ? unitsFromFlags(Command, Program)
                                          : unitsFromDatabase(Command, Program);
  if (!Units)
    return Units;
  append_range(ProgramFiles, Program);
  for (Unit &Next : *Units)
    if (Error Failure = findToolchain(Next.Flags, Next.File, Executable)
                            .moveInto(Next.Tools))
      return Failure;
  if (is_contained(Command.Files, "-"))
    if (Error Failure = addStdin(Units->front().Tools))
      return Failure;
  return Units;
}

} // namespace unrecurse
