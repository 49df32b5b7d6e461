// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Puts a signal off until the destructors have cleaned up.

#include "unrecurse/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <atomic>
#include <csignal>
#include <malloc.h>
#include <unistd.h>

using namespace llvm;

namespace unrecurse {

static std::atomic<int> Guards, PendingSignal;
static std::atomic<pid_t> RunningChild;

static void dieOf(int Signal) {
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

static void onSignal(int Signal) {
  // The write that is too large fails, and is reported like a full disk.
  if (Signal == SIGXFSZ)
    return;
  PendingSignal = Signal;
  if (Guards == 0)
    dieOf(Signal);
  else if (pid_t Child = RunningChild)
    kill(Child, Signal);
}

void handleStopSignals(function_ref<void()> InstallOthers) {
  static constexpr int Signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
                                    SIGALRM, SIGTERM, SIGUSR1, SIGUSR2,
                                    SIGXCPU, SIGXFSZ};
  struct sigaction Inherited[std::size(Signals)];
  for (auto [Signal, Action] : zip(Signals, Inherited))
    sigaction(Signal, nullptr, &Action);
  InstallOthers();
  // What is ignored, as under nohup, stays so.
  for (auto [Signal, Action] : zip(Signals, Inherited))
    std::signal(Signal, Action.sa_handler == SIG_IGN ? SIG_IGN : onSignal);
}

SignalGuard::SignalGuard() { ++Guards; }

SignalGuard::~SignalGuard() {
  if (--Guards == 0 && isStopping())
    dieOf(PendingSignal);
}

bool SignalGuard::isStopping() { return PendingSignal != 0; }

Expected<std::unique_ptr<TemporaryFolder>>
TemporaryFolder::create(StringRef Prefix) {
  std::unique_ptr<TemporaryFolder> Folder(new TemporaryFolder);
  SmallString<256> Path;
  if (std::error_code Code = sys::fs::createUniqueDirectory(Prefix, Path))
    return createStringError("cannot make a temporary folder: " +
                             Code.message() + "; set TMPDIR to another place");
  std::ignore = sys::fs::make_absolute(Path);
  Folder->Path = Path.str();
  return Folder;
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

static std::vector<std::string> environmentWith(const Environment &Variables) {
  std::vector<std::string> All;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!Variables.contains(StringRef(*Entry).split('=').first.str()))
      All.emplace_back(*Entry);
  for (const auto &[Name, Value] : Variables)
    All.push_back((Twine(Name) + "=" + Value).str());
  return All;
}

RunResult runProgram(StringRef Program, ArrayRef<std::string> Args,
                     const RunOptions &How) {
  SignalGuard Guard;
  RunResult Result{.Status = -1};
  SmallString<128> Paths[2];
  FileRemover Removers[2];
  std::optional<StringRef> Redirects[3];
  if (!How.ReadsStdin)
    Redirects[0] = "";
  for (auto [Index, IsKept] :
       enumerate(std::array{How.KeepsStdout, How.KeepsStderr}))
    if (IsKept &&
        !sys::fs::createTemporaryFile("unrecurse", "", Paths[Index])) {
      Removers[Index].setFile(Paths[Index]);
      Redirects[Index + 1] = Paths[Index];
    }
  if (SignalGuard::isStopping())
    return Result;

  // A parse may have freed a gigabyte, which glibc would keep during the wait.
  malloc_trim(0);
  sys::ProcessInfo Child = sys::ExecuteNoWait(
      Program, to_vector_of<StringRef>(Args),
      to_vector_of<StringRef>(environmentWith(How.Variables)), Redirects,
      /*MemoryLimit=*/0, &Result.Problem);
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return Result;
  RunningChild = Child.Pid;
  // The signal may have come while the child was starting.
  if (SignalGuard::isStopping())
    kill(Child.Pid, PendingSignal);
  Result.Status = sys::Wait(Child, std::nullopt, &Result.Problem).ReturnCode;
  RunningChild = 0;

  for (auto [Path, Text] :
       zip(Paths, std::array{&Result.Stdout, &Result.Stderr}))
    if (auto Buffer = MemoryBuffer::getFile(Path))
      *Text = (*Buffer)->getBuffer();
  return Result;
}

} // namespace unrecurse
