// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Builds and times the user's command under given settings.

#ifndef UNRECURSE_LIB_TUNING_RUNNER_H
#define UNRECURSE_LIB_TUNING_RUNNER_H

#include "OutputFilter.h"
#include "unrecurse/Tuning/Trial.h"
#include <deque>

namespace unrecurse {

/// The runs of one program, which several settings may compile to.
struct Timing {
  /// Of the first trial that made it.
  std::string Label;
  Trial Settings;
  /// Of all that was rewritten.
  std::set<std::string> Digests;
  /// In ascending order. If there are none, Failure says why.
  std::vector<double> Times;
  std::string Failure;
  /// The failure is that its output differs from the first trial's.
  bool Differs = false;
  bool IsRepeated = false;

  bool isValid() const { return !Times.empty(); }
  double median() const {
    return (Times[(Times.size() - 1) / 2] + Times[Times.size() / 2]) / 2;
  }
  /// By more than the noise in their runs.
  bool beats(const Timing &Other) const;
};

struct Attempt {
  /// As the launchers saw them. A header's come once for each source.
  std::vector<TrialCycle> Cycles;
  Timing *Timed = nullptr;
};

/// Shows its progress on stderr. The first trial's output is the one to match.
class Runner {
public:
  /// \p Common has the folder and the choices file.
  Runner(const TuningRequest &Request, OutputFilter Filter, std::string Program,
         Trial Common)
      : Request(Request), Filter(std::move(Filter)),
        Program(std::move(Program)), Common(std::move(Common)) {}

  /// Must come first. It leaves the choices files as they are.
  llvm::Expected<Attempt> tryCurrent();
  Attempt tryOriginal();
  /// Settings are built once, and a program is timed once.
  Attempt trySettings(const SettingsByCycle &Settings, llvm::StringRef Label);
  /// Builds and times it again, once, and adds the times.
  void repeat(Timing &Timed);

private:
  struct Run {
    std::string Output;
    /// From the end of its last compilation.
    double Milliseconds = 0;
    std::vector<TrialCompilation> Compilations;
  };

  Attempt attempt(Trial Settings, llvm::StringRef Label);
  llvm::Expected<Run> runCommand(const Trial &Settings);
  llvm::Error build(Timing &Timed, std::vector<TrialCycle> &Cycles);
  llvm::Error measure(Timing &Timed);
  void finish(Timing &Timed, llvm::Error Failure);

  const TuningRequest &Request;
  OutputFilter Filter;
  std::string Program;
  Trial Common;
  std::deque<Timing> Timings;
  std::map<SettingsByCycle, Attempt> Attempts;
  /// What the launchers have ever made with a cycle in it.
  std::set<std::string> Outputs;
  unsigned Builds = 0;
};

} // namespace unrecurse

#endif // UNRECURSE_LIB_TUNING_RUNNER_H
