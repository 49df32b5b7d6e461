// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Gives clang-tidy and clangd the command that the tool itself parses with.

#include "NvccDatabase.h"
#include "Reparse.h"
#include "unrecurse/Frontend/ClangCommand.h"
#include "unrecurse/Frontend/CompileCommand.h"
#include "unrecurse/Output/FileWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace unrecurse {

static bool hasFlag(const tooling::CompileCommand &Command, StringRef Start) {
  return any_of(Command.CommandLine,
                [&](StringRef Arg) { return Arg.starts_with(Start); });
}

/// Flags after `--` or in compile_flags.txt, and clangd's guess for a file that
/// is in no database, come with a made-up compiler.
static bool namesNoCompiler(const tooling::CompileCommand &Command) {
  return Command.Heuristic == "clangd fallback" ||
         sys::path::filename(Command.CommandLine.front()) == "clang-tool";
}

/// Neither clang-tidy nor clangd can see the headers that exist only in the
/// tool's memory, so they go into the user's cache, under a hash of their text.
static Error saveBuiltinHeaders(ClangCommand &Command) {
  std::string *Prelude = nullptr;
  for (std::string &Arg : Command.Args)
    if (!Prelude && sys::path::filename(Arg) == PreludeName)
      Prelude = &Arg;
  std::string Virtual = sys::path::parent_path(*Prelude).str();
  auto Read = [&](StringRef Path) {
    return (*Command.Files->getBufferForFile(Path))->getBuffer().str();
  };

  SmallString<256> Folder;
  if (!sys::path::cache_directory(Folder))
    return createStringError("there is no cache folder; set XDG_CACHE_HOME");
  sys::path::append(Folder, "unrecurse",
                    utohexstr(xxh3_64bits(Read(*Prelude))));
  auto Saved = [&](StringRef Path) {
    return (Folder + Path.drop_front(Virtual.size())).str();
  };
  std::vector<FileContents> Headers;
  std::error_code Code;
  for (vfs::directory_iterator It = Command.Files->dir_begin(Virtual, Code),
                               End;
       It != End && !Code; It.increment(Code))
    if (It->type() == sys::fs::file_type::regular_file)
      Headers.push_back({Saved(It->path()), Read(It->path())});
  for (std::string &Arg : Command.Args)
    if (StringRef(Arg).starts_with(Virtual))
      Arg = Saved(Arg);
  return writeFiles(Headers, MissingFolders::Create);
}

static Error translateCuda(tooling::CompileCommand &Command) {
  std::vector<std::string> Args = Command.CommandLine;
  // clang-tidy and clangd put one before the file's name.
  erase(Args, "--");
  if (namesNoCompiler(Command))
    Args.front() = "nvcc";
  bool IsCuda =
      is_contained({".cu", ".cuh"}, sys::path::extension(Command.Filename));
  if (!IsCuda && none_of(Args, [](StringRef Arg) {
        return sys::path::filename(Arg).contains("nvcc");
      }))
    return Error::success();

  Expected<CompileCommand> Given = parseCompileCommand(Args, Command.Directory);
  if (!Given)
    return Given.takeError();
  CompilerFlags &Flags = Given->Flags;
  // A header may have borrowed the command of a C++ file.
  bool BuildsCuda = any_of(Given->Sources, [](const auto &Source) {
    return Source.Is == Language::Cuda;
  });
  BuildsCuda |= Flags.NamedLanguage == Language::Cuda;
  if (BuildsCuda && Flags.Dialect == CompilerKind::Clang)
    return Error::success();
  Flags.Dialect = CompilerKind::Nvcc;
  Flags.ReadsHostCode = true;
  Flags.MayRunCompiler = false;
  Flags.NamedLanguage = IsCuda || BuildsCuda ? Language::Cuda : Language::Cxx;

  Expected<Toolchain> Tools =
      findToolchain(Flags, Command.Filename, runningProgram());
  if (!Tools)
    return Tools.takeError();
  ClangCommand Clang = makeClangCommand(Command.Filename, Flags, *Tools);
  if (Flags.NamedLanguage == Language::Cuda) {
    if (Error Failure = saveBuiltinHeaders(Clang))
      return Failure;
    Clang.Args.insert(std::prev(Clang.Args.end()), rememberNvccFlags(Flags));
  }

  // Unlike the tool, an editor wants warnings and suggestions.
  erase(Clang.Args, "-Wno-everything");
  erase(Clang.Args, "-fno-spell-checking");
  Clang.Args.insert(std::prev(Clang.Args.end()),
                    {"-Wno-c++11-narrowing", "-Wno-register",
                     "-Wno-unknown-cuda-version",
                     "-Wno-unused-command-line-argument"});
  Command.CommandLine = std::move(Clang.Args);
  return Error::success();
}

/// clang-tidy and clangd look for Clang's headers beside themselves.
static Error addResourceDir(tooling::CompileCommand &Command) {
  if (hasFlag(Command, "-resource-dir"))
    return Error::success();
  Expected<Toolchain> Tools =
      findToolchain({.NamedLanguage = Language::Cxx, .ReadsHostCode = true}, "",
                    runningProgram());
  if (!Tools)
    return Tools.takeError();
  Command.CommandLine.insert(std::next(Command.CommandLine.begin()),
                             "-resource-dir=" + Tools->ResourceDir);
  return Error::success();
}

void translateCommand(tooling::CompileCommand &Command) {
  if (Command.CommandLine.empty() ||
      hasFlag(Command, ("-D" + NvccFlagsMacro).str()))
    return;
  Error Failure = translateCuda(Command);
  if (!Failure)
    Failure = addResourceDir(Command);
  if (Failure)
    WithColor::warning(errs(), "unrecurse")
        << "the command for '" << Command.Filename
        << "' is left as it is: " << llvm::toString(std::move(Failure)) << '\n';
}

std::vector<tooling::CompileCommand>
NvccDatabase::getCompileCommands(StringRef File) const {
  std::vector<tooling::CompileCommand> Commands = Base.getCompileCommands(File);
  // Clang's guess does not know that a .cuh file goes with the .cu files.
  if (File.ends_with(".cuh") && Commands.size() == 1 &&
      !Commands.front().Heuristic.empty())
    for (tooling::CompileCommand &Source :
         Base.getCompileCommands(File.drop_back()))
      Commands = {tooling::transferCompileCommand(std::move(Source), File)};
  if (DropsGuesses)
    erase_if(Commands, [](const tooling::CompileCommand &Command) {
      return !Command.Heuristic.empty();
    });
  for_each(Commands, translateCommand);
  return Commands;
}

} // namespace unrecurse
