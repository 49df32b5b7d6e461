// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the trials, and picks the settings to keep.

#include "unrecurse/Tuning/Tuner.h"
#include "OutputFilter.h"
#include "unrecurse/Support/Process.h"
#include "unrecurse/Tuning/Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include <map>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace unrecurse {
namespace {

/// One run of the command.
struct Run {
  std::string Output;
  /// From the end of its last compilation.
  double Milliseconds = 0;
  std::vector<TrialCompilation> Compilations;
};

struct Result {
  Trial Settings;
  /// Of all that was compiled.
  std::set<std::string> Digests;
  /// The stack that each cycle got.
  std::map<std::string, std::string> Stacks;
  /// In ascending order. If there are none, Remark says why.
  std::vector<double> Times;
  std::string Remark;

  double median() const {
    return (Times[(Times.size() - 1) / 2] + Times[Times.size() / 2]) / 2;
  }
};

class Tuner {
public:
  Tuner(const TuningRequest &Request, OutputFilter Filter, std::string Program,
        std::string Scratch)
      : Request(Request), Filter(std::move(Filter)),
        Program(std::move(Program)), Scratch(std::move(Scratch)) {}

  Error tune();

private:
  std::vector<Trial> trials() const;
  Expected<Run> runCommand(const Trial &Settings);
  Error build(Result &Next);
  Error measure(Result &Next);
  void removeOutputs();
  void printResults() const;

  const TuningRequest &Request;
  OutputFilter Filter;
  std::string Program, Scratch;
  /// The planner's own choice comes first.
  std::vector<Result> Results;
  /// What the launchers have made under a trial's settings.
  std::set<std::string> Outputs;
};

} // namespace

static std::string lastLines(StringRef Text) {
  constexpr size_t Limit = 10;
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n', -1, /*KeepEmpty=*/false);
  std::string Tail;
  for (StringRef Line : ArrayRef(Lines).take_back(Limit))
    Tail += "\n  " + Line.str();
  return Tail;
}

std::vector<Trial> Tuner::trials() const {
  std::string Log = Scratch + "/log";
  std::vector<Trial> All = {{StackKind::Auto, {}, Log},
                            {StackKind::Local, {}, Log}};
  for (unsigned Bytes : Request.SharedBudgets)
    All.push_back({StackKind::Shared, Bytes, Log});
  append_values(All, Trial{StackKind::Global, {}, Log},
                Trial{StackKind::Warp, {}, Log});
  return All;
}

Expected<Run> Tuner::runCommand(const Trial &Settings) {
  Settings.putInEnvironment();
  Clock::time_point Start = Clock::now();
  RunResult Ran = runProgram(
      Program, Request.Command,
      {.KeepsStdout = true, .KeepsStderr = true, .ReadsStdin = false});
  Clock::time_point End = Clock::now();

  Run Done{Ran.Stdout, 0, Settings.takeLog()};
  for (const TrialCompilation &Compilation : Done.Compilations) {
    Start = std::max(Start, Compilation.End);
    Outputs.insert(Compilation.Outputs.begin(), Compilation.Outputs.end());
  }
  Done.Milliseconds =
      std::chrono::duration<double, std::milli>(End - Start).count();
  if (Ran.Status != 0)
    return createStringError(
        "the command fails: " +
        (Ran.Status < 0 ? Ran.Problem : "exit status " + itostr(Ran.Status)) +
        lastLines(Done.Output + Ran.Stderr));
  return Done;
}

/// A build system knows nothing of the settings, but does miss its files.
void Tuner::removeOutputs() {
  for (const std::string &Output : std::exchange(Outputs, {})) {
    if (sys::fs::is_regular_file(Output))
      std::ignore = sys::fs::remove(Output);
  }
}

/// The first run builds, and warms up.
Error Tuner::build(Result &Next) {
  Expected<Run> Built = runCommand(Next.Settings);
  if (!Built)
    return Built.takeError();
  if (Built->Compilations.empty())
    return createStringError(
        "the command compiled nothing through the launcher; make it build with "
        "'unrecurse nvcc', and start from a clean build");
  for (const TrialCompilation &Compilation : Built->Compilations) {
    if (Compilation.IsRejected)
      return createStringError("the compiler rejects the rewrite");
    if (!Compilation.Digest.empty())
      Next.Digests.insert(Compilation.Digest);
    for (const TrialCycle &Cycle : Compilation.Cycles)
      Next.Stacks[Cycle.Name] = Cycle.Stack;
  }
  if (Next.Stacks.empty())
    return createStringError("what the command compiled has no recursion that "
                             "needs a stack; start from a clean build");
  return Error::success();
}

Error Tuner::measure(Result &Next) {
  for (const Result &Earlier : Results)
    if (Earlier.Digests == Next.Digests) {
      Next.Remark = "the same code as " + Earlier.Settings.settings();
      return Error::success();
    }

  std::vector<std::string> Printed;
  std::vector<double> Times;
  while (Times.size() < Request.Runs) {
    errs() << '.';
    Expected<Run> Done = runCommand(Next.Settings);
    if (!Done)
      return Done.takeError();
    std::optional<double> Time = Request.TimePattern.empty()
                                     ? Done->Milliseconds
                                     : Filter.timeIn(Done->Output);
    if (!Time)
      return createStringError("--tune-time finds no time in the output:" +
                               lastLines(Done->Output));
    if (!Results.empty())
      if (std::string Why = Filter.differenceIn(Done->Output); !Why.empty())
        return createStringError("the output differs: " + Why);
    Printed.push_back(std::move(Done->Output));
    Times.push_back(*Time);
  }
  sort(Times);
  Next.Times = std::move(Times);
  errs() << formatv(" {0:f3}{1}\n", Next.median(),
                    Request.TimePattern.empty() ? " ms" : "");
  return Results.empty() ? Filter.setReference(Printed) : Error::success();
}

void Tuner::printResults() const {
  const Result &Planned = Results.front(), *Best = &Planned;
  outs() << formatv("{0,-32} {1,12} {2,8}\n", "settings",
                    Request.TimePattern.empty() ? "median ms" : "median",
                    "speed");
  for (const Result &Next : Results) {
    outs() << formatv("{0,-32} ", Next.Settings.settings());
    if (Next.Times.empty()) {
      outs() << StringRef(Next.Remark).split('\n').first << '\n';
      continue;
    }
    outs() << formatv("{0,12:f3} {1,7:f2}x\n", Next.median(),
                      Planned.median() / Next.median());
    // A gain must stand out from the noise.
    constexpr double LeastGain = 1.02;
    if (Next.median() < Best->median() &&
        Next.median() * LeastGain < Planned.median() &&
        Next.Times.back() < Planned.Times.front())
      Best = &Next;
  }

  if (Best == &Planned) {
    outs() << "\nNothing is clearly faster than stack=auto, so no directive is "
              "needed.\n";
  }
  for (const auto &[Name, Stack] : Best->Stacks) {
    bool IsFixed = all_of(Results, [&](const Result &Other) {
      auto Found = Other.Stacks.find(Name);
      return Found == Other.Stacks.end() || Found->second == Stack;
    });
    if (IsFixed)
      outs() << '\n'
             << Name << "\n  has a " << Stack
             << " stack in every trial; if a directive says so, remove it to "
                "tune this function\n";
    else if (Best != &Planned)
      outs() << '\n'
             << Name << "\n  // unrecurse: " << Best->Settings.settings()
             << '\n';
  }
}

Error Tuner::tune() {
  std::vector<Trial> All = trials();
  for (const Trial &Settings : All) {
    errs() << formatv("[{0}/{1}] {2}: building", Results.size() + 1, All.size(),
                      Settings.settings());
    Result Next{Settings};
    Error Failure = build(Next);
    if (!Failure) {
      errs() << ", running";
      Failure = measure(Next);
    }
    removeOutputs();
    if (Failure && (Results.empty() || SignalGuard::isStopping())) {
      errs() << (Next.Times.empty() ? "\n" : "");
      return Failure;
    }
    if (Failure)
      Next.Remark = llvm::toString(std::move(Failure));
    if (Next.Times.empty())
      errs() << ": " << Next.Remark << '\n';
    Results.push_back(std::move(Next));
  }
  printResults();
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
  std::unique_ptr<TemporaryFolder> Scratch;
  if (Error Failure =
          TemporaryFolder::create("unrecurse-tune").moveInto(Scratch))
    return Failure;
  return Tuner(Request, std::move(*Filter), *Program, Scratch->path()).tune();
}

} // namespace unrecurse
