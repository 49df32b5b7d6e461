// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Passes a trial's settings down in the environment, and its results up in a
/// file.

#include "unrecurse/Tuning/Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <cstdlib>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace unrecurse {

static constexpr const char *StackVariable = "UNRECURSE_TRIAL_STACK";
static constexpr const char *BytesVariable = "UNRECURSE_TRIAL_SHARED_BYTES";
static constexpr const char *LogVariable = "UNRECURSE_TRIAL_LOG";

void TrialCompilation::describe(StringRef TextDigest,
                                ArrayRef<ReportEntry> Entries,
                                ArrayRef<std::string> Files) {
  for (const ReportEntry &Entry : Entries)
    if (Entry.Plan.Stack && Entry.Plan.OnDevice)
      Cycles.push_back({formatv("{0}:{1}: {2}", Entry.Where.File,
                                Entry.Where.Line, Entry.Functions.front()),
                        toString(*Entry.Plan.Stack).str()});
  if (Cycles.empty())
    return;
  Digest = TextDigest;
  for (StringRef File : Files)
    if (SmallString<256> Path = File; !sys::fs::make_absolute(Path))
      Outputs.push_back(Path.str().str());
}

std::string Trial::settings() const {
  return "stack=" + toString(Stack).str() +
         (SharedBytes ? " shared-bytes=" + utostr(*SharedBytes) : "");
}

void Trial::applyTo(CycleOptions &Defaults) const {
  Defaults.Stack = Stack;
  Defaults.SharedBytes = SharedBytes;
}

void Trial::putInEnvironment() const {
  setenv(StackVariable, toString(Stack).str().c_str(), /*replace=*/1);
  setenv(BytesVariable, SharedBytes ? utostr(*SharedBytes).c_str() : "", 1);
  setenv(LogVariable, LogFile.c_str(), 1);
}

std::optional<Trial> Trial::fromEnvironment() {
  auto Get = [](StringRef Name) {
    return sys::Process::GetEnv(Name).value_or("");
  };
  std::optional<StackKind> Stack = parseStackKind(Get(StackVariable));
  if (!Stack)
    return std::nullopt;
  Trial Result{*Stack, std::nullopt, Get(LogVariable)};
  if (unsigned Bytes = 0; to_integer(Get(BytesVariable), Bytes))
    Result.SharedBytes = Bytes;
  return Result;
}

/// A record is lines of a tag and a value, of which "end" is the last.
void Trial::log(const TrialCompilation &Record) const {
  std::string Text = "digest " + Record.Digest + "\n";
  for (const TrialCycle &Cycle : Record.Cycles)
    Text += "cycle " + Cycle.Stack + " " + Cycle.Name + "\n";
  for (const std::string &Output : Record.Outputs)
    if (!StringRef(Output).contains('\n'))
      Text += "output " + Output + "\n";
  if (Record.IsRejected)
    Text += "rejected\n";
  Text += "end " + itostr(Clock::now().time_since_epoch().count()) + "\n";

  // One write to the end of a file is not interleaved with another.
  std::error_code Code;
  raw_fd_ostream OS(LogFile, Code, sys::fs::OF_Append);
  OS.SetUnbuffered();
  if (!Code)
    OS << Text;
}

std::vector<TrialCompilation> Trial::takeLog() const {
  std::vector<TrialCompilation> Records;
  auto Log = MemoryBuffer::getFile(LogFile);
  if (!Log)
    return Records;
  TrialCompilation Next;
  for (StringRef Line : split((*Log)->getBuffer(), '\n')) {
    auto [Tag, Value] = Line.split(' ');
    if (Tag == "digest") {
      Next.Digest = Value;
    } else if (Tag == "cycle") {
      auto [Stack, Name] = Value.split(' ');
      Next.Cycles.push_back({Name.str(), Stack.str()});
    } else if (Tag == "output") {
      Next.Outputs.push_back(Value.str());
    } else if (Tag == "rejected") {
      Next.IsRejected = true;
    } else if (Clock::rep Ticks = 0; Tag == "end" && to_integer(Value, Ticks)) {
      Next.End = Clock::time_point(Clock::duration(Ticks));
      Records.push_back(std::exchange(Next, {}));
    }
  }
  std::ignore = sys::fs::remove(LogFile);
  return Records;
}

} // namespace unrecurse
