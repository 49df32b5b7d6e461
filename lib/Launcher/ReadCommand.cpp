// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Sorts a command's sources by language, and adds the runtime's folder to it.

#include "ReadCommand.h"
#include "DeviceLink.h"
#include "unrecurse/Driver/OtherLanguages.h"
#include "unrecurse/Frontend/Toolchain.h"
#include "llvm/Support/Process.h"
#include <cstdlib>

using namespace llvm;

namespace unrecurse {

/// Lets sources include the runtime. Its folder is searched last, as it may
/// hold any of a prefix's headers.
static void supplyRuntime(Request &Command, CompileCommand &Compile,
                          StringRef Executable) {
  std::optional<std::string> Folder =
      expectedToOptional(findRuntimeDir(Executable));
  if (!Folder)
    return;
  if (Compile.Flags.Dialect == CompilerKind::Clang && !Compile.Sources.empty())
    for (std::vector<std::string> *Args : {&Command.Compile, &Compile.Args})
      if (!is_contained(*Args, "--"))
        Args->push_back("-idirafter" + *Folder);
  // nvcc passes it to a shell, and has no way to escape these.
  if (Folder->find_first_of("\"$\\`") != std::string::npos)
    return;
  // The environment gets past any wrapper.
  constexpr const char *Variable = "NVCC_APPEND_FLAGS";
  std::string Flags = sys::Process::GetEnv(Variable).value_or("") +
                      " -Xcompiler \"-idirafter" + *Folder + "\"";
  setenv(Variable, Flags.c_str(), /*replace=*/1);
}

/// Takes the sources in other languages out of \p Compile, and names those in
/// which there may be recursion that the user wants found.
static Error dropOtherLanguages(const Request &Command,
                                CompileCommand &Compile) {
  Error Failure = Error::success();
  auto IsOther = [&](StringRef File, Language Is) {
    std::optional<OtherLanguage> Other =
        findOtherLanguage(File, Compile.Args, /*HasAllFlags=*/true, Is);
    if (Other && (Other->HasDeviceCode || Command.Rewriting.Host) &&
        !Command.Rewriting.excludes(realPath(File)))
      Failure = joinErrors(std::move(Failure), Other->refuse(File));
    return Other.has_value();
  };
  for (StringRef File : Compile.OtherSources)
    IsOther(File, Language::Cxx);
  erase_if(Compile.Sources, [&](const CompileCommand::Source &Source) {
    return IsOther(Source.Path, Source.Is);
  });
  return Failure;
}

Error readCommand(Request &Command, StringRef Executable,
                  std::optional<CompileCommand> &Result) {
  Expected<CompileCommand> Compile = parseCompileCommand(Command.Compile);
  if (!Compile) {
    if (any_of(Command.Compile, [](StringRef Arg) {
          return Arg.ends_with(".cu") || Arg.ends_with("hip") ||
                 Arg.ends_with("hipcc") || Arg == "cu" || Arg == "-fsycl";
        }))
      return Compile.takeError();
    consumeError(Compile.takeError());
    return Error::success();
  }
  Error Failure = dropOtherLanguages(Command, *Compile);
  // A wrapper that is not known as one may make CUDA of them.
  bool ChecksCxx = Command.Strict && !Compile->Sources.empty();
  erase_if(Compile->Sources, [&](const CompileCommand::Source &Source) {
    return Source.Is == Language::Cxx && !Command.Rewriting.Host;
  });
  supplyRuntime(Command, *Compile, Executable);
  if (Compile->Does == CompileCommand::Action::Inform) {
    consumeError(std::move(Failure));
    return Error::success();
  }
  if (!Compile->Sources.empty() || ChecksCxx || mayLinkDeviceCode(*Compile))
    Result = std::move(*Compile);
  return Failure;
}

} // namespace unrecurse
