// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Has the search done, and shows and saves what it found.

#include "unrecurse/Tuning/Tuner.h"
#include "Candidates.h"
#include "Search.h"
#include "unrecurse/Output/FileWriter.h"
#include "unrecurse/Support/Process.h"
#include "unrecurse/Support/SourceSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace unrecurse {

static StringRef orDefault(StringRef Candidate) {
  return Candidate.empty() ? "default" : Candidate;
}

static void printResult(const SearchResult &Result, StringRef TimeHeading) {
  const Timing &Original = *Result.Original;
  const Timing &Base = Original.isValid() ? Original : *Result.Best;
  auto Row = [&](const Twine &Label, const Timing &Timed) {
    outs() << formatv("{0,-34} ", Label.str());
    if (Timed.isValid())
      outs() << formatv("{0,12:f3} {1,7:f2}x\n", Timed.median(),
                        Base.median() / Timed.median());
    else
      outs() << StringRef(Timed.Failure).split('\n').first << '\n';
  };
  outs() << formatv("{0,-34} {1,12} {2,8}\n", "trial", TimeHeading, "speed");
  Row("the original", Original);
  Row("before tuning", *Result.Current.Timed);
  Row("after tuning", *Result.Best);
  for (const auto &[Cycle, Rows, Remark] : Result.Rounds) {
    outs() << '\n' << Cycle.Label << '\n';
    for (const auto &[Candidate, Timed] : Rows)
      Row("  " + orDefault(Candidate), *Timed);
    if (!Remark.empty())
      outs() << "  " << Remark << '\n';
    std::string Chosen = tunedPart(Result.Settings.at(Cycle.Name)),
                Before = tunedPart(Cycle.Settings);
    outs() << "  choice: " << orDefault(Chosen);
    if (!Before.empty() && Before != Chosen)
      outs() << ", in place of " << Before;
    outs() << '\n';
  }
}

/// Where the launcher will find a choice for \p Cycle.
static std::string choicesFileFor(const TrialCycle &Cycle) {
  if (!Cycle.ChoicesFile.empty())
    return Cycle.ChoicesFile;
  std::string Here = realPath(".") + "/";
  return (StringRef(Cycle.Source).starts_with(Here)
              ? Here
              : sys::path::parent_path(Cycle.Source).str() + "/") +
         Choices::FileName.str();
}

/// The files are read only now, so edits that were made meanwhile stay.
static Error save(const SearchResult &Result) {
  std::map<std::string, Trial> Changes;
  for (const TrialCycle &Cycle : Result.Current.Cycles)
    if (const std::string &Entry = Result.Settings.at(Cycle.Name);
        Entry != Cycle.Settings)
      Changes[choicesFileFor(Cycle)].Settings[Cycle.Name] = Entry;

  std::vector<FileContents> Files;
  for (const auto &[Path, Change] : Changes) {
    Expected<Choices> File = Change.readChoices(Path);
    if (!File)
      return File.takeError();
    for (const FunctionName &Name : make_first_range(Change.Settings))
      if (!File->canName(Name))
        return createStringError("a choices file cannot name '" + Name.File +
                                 "'; use a directive");
    Files.push_back({Path, File->text()});
  }
  if (Error Failure = writeFiles(Files, MissingFolders::Fail))
    return Failure;
  outs() << (Files.empty() ? "\nThere is no change to save.\n" : "\n");
  for (const FileContents &File : Files)
    outs() << "Saved in " << File.Path << '\n';
  return Error::success();
}

Error tune(const TuningRequest &Request) {
  Expected<OutputFilter> Filter = OutputFilter::create(Request);
  if (!Filter)
    return Filter.takeError();
  ErrorOr<std::string> Program =
      sys::findProgramByName(Request.Command.front());
  if (!Program || !sys::fs::can_execute(*Program))
    return createStringError("cannot find the program '" +
                             Request.Command.front() +
                             "'; for a line of shell, use sh -c");
  // Mistakes should show before the trials, not after them.
  for (unsigned Bytes : Request.SharedBudgets)
    if (Error Failure =
            Setting::parseAll("shared-bytes=" + std::to_string(Bytes))
                .takeError())
      return createStringError("--tune-budgets: " +
                               llvm::toString(std::move(Failure)));
  SmallString<256> Named(Request.ChoicesFile);
  if (!Named.empty()) {
    std::ignore = sys::fs::make_absolute(Named);
    if (!sys::fs::is_directory(sys::path::parent_path(Named)))
      return createStringError("there is no folder for '" +
                               Request.ChoicesFile + "'");
  }

  std::unique_ptr<TemporaryFolder> Scratch;
  if (Error Failure =
          TemporaryFolder::create("unrecurse-tune").moveInto(Scratch))
    return Failure;
  Runner Trials(Request, std::move(*Filter), *Program,
                {Scratch->path(), Named.str().str()});
  Expected<SearchResult> Result = search(Trials, Request.SharedBudgets);
  if (!Result)
    return Result.takeError();
  printResult(*Result, Request.TimePattern.empty() ? "median ms" : "median");
  return save(*Result);
}

} // namespace unrecurse
