// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Runs the command once to build and warm up, and then to be timed.

#include "Runner.h"
#include "unrecurse/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace unrecurse {

bool Timing::beats(const Timing &Other) const {
  constexpr double LeastGain = 1.02;
  return isValid() && Other.isValid() &&
         median() * LeastGain < Other.median() &&
         Times.back() < Other.Times.front();
}

static std::string lastLines(StringRef Text) {
  constexpr size_t Limit = 10;
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n', -1, /*KeepEmpty=*/false);
  std::string Tail;
  for (StringRef Line : ArrayRef(Lines).take_back(Limit))
    Tail += "\n  " + Line.str();
  return Tail;
}

Expected<Runner::Run> Runner::runCommand(const Trial &Settings) {
  if (Error Failure = Settings.putInEnvironment())
    return Failure;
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

Error Runner::build(Timing &Timed, std::vector<TrialCycle> &Cycles) {
  if (SignalGuard::isStopping())
    return createStringError("interrupted");
  errs() << formatv("[{0}] {1}{2}: building", ++Builds, Timed.Label,
                    Timed.IsRepeated ? ", again" : "");
  Expected<Run> Built = runCommand(Timed.Settings);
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
      Timed.Digests.insert(Compilation.Digest);
    append_range(Cycles, Compilation.Cycles);
  }
  if (Builds == 1 && Cycles.empty())
    return createStringError("what the command compiled has no recursion that "
                             "can be rewritten; start from a clean build");
  return Error::success();
}

Error Runner::measure(Timing &Timed) {
  errs() << ", running";
  bool IsReference = Builds == 1;
  std::vector<std::string> Printed;
  while (Printed.size() < Request.Runs) {
    errs() << '.';
    Expected<Run> Done = runCommand(Timed.Settings);
    if (!Done)
      return Done.takeError();
    std::optional<double> Time = Request.TimePattern.empty()
                                     ? Done->Milliseconds
                                     : Filter.timeIn(Done->Output);
    if (!Time)
      return createStringError("--tune-time finds no time in the output:" +
                               lastLines(Done->Output));
    std::string Why = IsReference ? "" : Filter.differenceIn(Done->Output);
    Timed.Differs = !Why.empty();
    if (Timed.Differs)
      return createStringError("the output differs: " + Why);
    Printed.push_back(std::move(Done->Output));
    Timed.Times.push_back(*Time);
  }
  sort(Timed.Times);
  errs() << formatv(" {0:f3}{1}\n", Timed.median(),
                    Request.TimePattern.empty() ? " ms" : "");
  return IsReference ? Filter.setReference(Printed) : Error::success();
}

void Runner::finish(Timing &Timed, Error Failure) {
  // A build system knows nothing of the settings, but does miss its files.
  for (const std::string &Output : Outputs)
    if (sys::fs::is_regular_file(Output))
      std::ignore = sys::fs::remove(Output);
  if (!Failure)
    return;
  Timed.Times.clear();
  Timed.Failure = llvm::toString(std::move(Failure));
  // The caller reports the first trial's.
  if (!SignalGuard::isStopping())
    errs() << (Builds == 1 ? "" : ": " + Timed.Failure) << '\n';
}

Attempt Runner::attempt(Trial Settings, StringRef Label) {
  Timing &Timed = Timings.emplace_back(Label.str(), std::move(Settings));
  Attempt Result = {.Timed = &Timed};
  Error Failure = build(Timed, Result.Cycles);
  if (!Failure) {
    auto Earlier = find_if(Timings, [&](const Timing &Other) {
      return (Other.isValid() || Other.Differs) &&
             Other.Digests == Timed.Digests;
    });
    if (Earlier == Timings.end()) {
      Failure = measure(Timed);
    } else {
      errs() << ": the same code as " << Earlier->Label << '\n';
      Result.Timed = &*Earlier;
    }
  }
  finish(Timed, std::move(Failure));
  return Result;
}

Expected<Attempt> Runner::tryCurrent() {
  Attempt Current = attempt(Common, "the current build");
  if (!Current.Timed->isValid())
    return createStringError(Current.Timed->Failure);
  SettingsByCycle Saved;
  for (const TrialCycle &Cycle : Current.Cycles)
    Saved.emplace(Cycle.Name, Cycle.Settings);
  return Attempts[Saved] = Current;
}

Attempt Runner::tryOriginal() {
  Trial Original = Common;
  Original.IsOriginal = true;
  return attempt(Original, "the original");
}

Attempt Runner::trySettings(const SettingsByCycle &Settings, StringRef Label) {
  auto [Known, IsNew] = Attempts.try_emplace(Settings);
  if (IsNew) {
    Trial Next = Common;
    Next.Settings = Settings;
    Known->second = attempt(Next, Label);
  }
  return Known->second;
}

void Runner::repeat(Timing &Timed) {
  if (std::exchange(Timed.IsRepeated, true))
    return;
  std::vector<TrialCycle> Cycles;
  Error Failure = build(Timed, Cycles);
  finish(Timed, Failure ? std::move(Failure) : measure(Timed));
}

} // namespace unrecurse
