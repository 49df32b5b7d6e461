// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs a Session on each source, and writes the copies that it calls for.

#include "Staging.h"
#include "Copies.h"
#include "unrecurse/Driver/Diagnostics.h"
#include "unrecurse/Emission/Edits.h"
#include "unrecurse/Frontend/RewrittenIncludes.h"
#include "unrecurse/Source/Regions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace unrecurse {

/// nvcc tells modules apart by their paths, so two files with the same name and
/// text need a folder each. A cache that joins checkouts has given that up for
/// files that read the same, and their copies must have one path to hit.
static std::string identityOf(const Launch &Run, const Unit &Input,
                              const IncludeGraph &Graph) {
  std::string Identity = realPath(Input.File);
  if (!Run.Cache || Run.Cache->spell(Identity) == Identity)
    return Identity;
  Identity.clear();
  for (StringRef Arg : Input.Flags.ClangArgs)
    Identity += Run.Cache->spell(Arg) + '\0';
  for (const IncludedFile &File : Graph)
    Identity += File.Name + '\0' + File.Text + '\0';
  return Identity;
}

static std::string digestOf(StringRef Identity, ArrayRef<FileContents> Files) {
  BLAKE3 Hash;
  Hash.update(Identity);
  for (const FileContents &File : Files)
    Hash.update(File.Path + '\0' + File.Text + '\0');
  return toHex(Hash.final<12>(), /*LowerCase=*/true);
}

static void replaceOperand(std::vector<std::string> &Args,
                           const CompileCommand::Operand &Old, StringRef New) {
  Args[Old.Argument].replace(Old.Offset, Old.Path.size(), New);
}

static Error writeCopies(const Launch &Run,
                         const CompileCommand::Source &Source,
                         StringRef Identity, const Copies &Plan,
                         Staged &Result) {
  Expected<Copies::Layout> Layout = Plan.layOut("");
  if (!Layout)
    return Layout.takeError();
  std::string Digest = digestOf(Identity, Layout->Files);
  std::unique_ptr<StagingFolder> Folder;
  if (Error Failure = StagingFolder::open(Digest).moveInto(Folder))
    return Failure;
  if (Layout = Plan.layOut(Folder->path()); !Layout)
    return Layout.takeError();
  if (Error Failure = writeFiles(Layout->Files, MissingFolders::Create))
    return Failure;

  replaceOperand(Result.Args, Source, Layout->MainFile);
  // From the right, as one argument may list several.
  for (const CompileCommand::Operand &Include :
       reverse(Run.Compile.ForcedIncludes))
    if (auto Copy = Layout->ForcedIncludes.find(Include.Path);
        Copy != Layout->ForcedIncludes.end())
      replaceOperand(Result.Args, Include, Copy->second);
  for (const auto &[File, Original] : zip(Layout->Files, Layout->Originals)) {
    Result.Originals[File.Path] = Original;
    if (Run.Cache)
      Result.Originals[Run.Cache->spell(File.Path)] = Original;
  }
  Result.Copies[Digest] = std::move(Layout->Files);
  if (Run.Compile.KeepsIntermediates)
    Folder->keep();
  Result.Folders.push_back(std::move(Folder));
  Result.Record.Digest += Digest;
  return Error::success();
}

/// Without `-rdc`, a source's device code is a module of its own, with its own
/// copies of the headers. The host's inline functions are merged when linked.
static bool standsAlone(const Unit &Input, const Options &Rewriting) {
  return !Input.Flags.isRelocatable(Input.File) && !Rewriting.Host &&
         none_of(Input.Flags.ClangArgs,
                 [](StringRef Arg) { return Arg.contains(OnHostMacro); });
}

Expected<Choices>
Launch::choicesFor(const CompileCommand::Source &Source) const {
  std::string Path = Choices::locate(Source.Path, Command.ChoicesFile);
  return Tuning ? Tuning->readChoices(Path) : Choices::read(Path);
}

void Launch::avoidStoredLoops(std::vector<std::string> &Args) const {
  if (any_of(Compile.Sources, [&](const CompileCommand::Source &Source) {
        return mayIncludeRegions(Source.Path, Compile.Flags);
      }))
    Args.push_back(("-D" + OffMacro).str());
}

static void stageSource(const Launch &Run, const CompileCommand::Source &Source,
                        const Options &Rewriting,
                        IntrusiveRefCntPtr<vfs::FileSystem> Files,
                        Staged &Result) {
  const Request &Command = Run.Command;
  const CompileCommand &Compile = Run.Compile;
  Unit Input = {Source.Path, Compile.flagsFor(Source, Rewriting.Host)};
  Session Settings = sessionFor(Command);
  Settings.Rewriting = Rewriting;
  if (standsAlone(Input, Rewriting)) {
    Settings.Rewriting.WholeProgram = true;
    Settings.Rewriting.ProgramFiles = {Source.Path};
  }
  Settings.ReadChoices = [&](StringRef) { return Run.choicesFor(Source); };
  const IncludeRecorder *Recorder = nullptr;
  IncludeGraph Graph;
  Settings.BeforeParsing = [&](clang::Preprocessor &PP) {
    auto Owned = std::make_unique<IncludeRecorder>();
    Recorder = Owned.get();
    PP.addPPCallbacks(std::move(Owned));
  };
  Settings.AfterParsing = [&](const ParsedUnit &Parsed) {
    Graph = Recorder->graph(Parsed, Input.Flags, *Input.Tools.Files);
  };
  Findings Found;
  if (Error Failure = findToolchain(Input.Flags, Input.File, Run.Executable)
                          .moveInto(Input.Tools)) {
    Found.Units.emplace_back().fail(std::move(Failure));
  } else {
    Input.Tools.Files = std::move(Files);
    Found = Settings.run(Input);
  }

  UnitResult &Own = Found.Units.front();
  if (!Own.IsUnfit && any_of(make_second_range(Found.Sources),
                             std::mem_fn(&SourceFile::isChanged))) {
    // Several sources would each need their own copy.
    std::vector<std::string> Forced;
    if (Compile.Sources.size() == 1)
      for (const CompileCommand::Operand &Include : Compile.ForcedIncludes)
        Forced.push_back(Include.Path);
    // The cache cannot make relative the paths that are written in the copies.
    if (Run.Cache)
      for (IncludedFile &File : Graph)
        File.Name = Run.Cache->spell(File.Name);
    std::string Identity = identityOf(Run, Input, Graph);
    Expected<Copies> Plan = Copies::plan(std::move(Graph), Found.Sources,
                                         Forced, Input.Tools.RuntimeDir);
    if (Error Failure = Plan ? writeCopies(Run, Source, Identity, *Plan, Result)
                             : Plan.takeError())
      Own.fail(std::move(Failure));
  }

  if (sys::fs::is_regular_file(Own.ChoicesFile))
    Result.ChoicesFiles.insert(Own.ChoicesFile);
  bool LacksAnswer = Source.Is == Language::Cuda &&
                     Input.Flags.Dialect == CompilerKind::Nvcc &&
                     Input.Tools.Nvcc.Macros.empty();
  Result.IsRepeatable &= Own.Failure.empty() && !LacksAnswer;
  Result.Units.push_back(Input);
  Result.Record.addCycles(Found.cycles(), Source.Path, Own.ChoicesFile);
  append_range(Result.Cycles, Found.cycles());
  append_range(Result.Kernels, Found.kernels());
  Result.Status = std::max(Result.Status, statusOf(Found, Command));
  (Own.IsUnfit ? Result.Excuses : Result.Messages) +=
      renderFindings(Found, Command);
  if (Own.IsUnfit && !Command.Strict)
    Result.Excuses += "unrecurse: warning: '" + Source.Path +
                      "' is compiled as it is, with any recursion in it\n";
}

Staged stage(const Launch &Run, const Options &Rewriting,
             const IntrusiveRefCntPtr<vfs::FileSystem> &Files) {
  Staged Result{{Run.Compile.Args}};
  for (const CompileCommand::Source &Source : Run.Compile.Sources)
    stageSource(Run, Source, Rewriting, Files, Result);
  if (Result.Copies.empty())
    Result.Args = Run.Command.Compile;
  if (Result.Status == ExitBadInput)
    Run.avoidStoredLoops(Result.Args);
  Result.Record.addOutputs(Run.Compile.Outputs);
  return Result;
}

} // namespace unrecurse
