// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Takes one cycle at a time, so the builds grow with the number of cycles and
/// not with that of their combinations.

#include "Search.h"
#include "Candidates.h"
#include "unrecurse/Support/Process.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unrecurse {

/// The place among \p Rivals of the fastest that beats \p Base, and still does
/// when both are built and timed again. Among many rivals one may be lucky, and
/// a machine may warm up or cool down.
static std::optional<size_t> findWinner(Runner &Trials, Timing &Base,
                                        ArrayRef<Timing *> Rivals) {
  for (;;) {
    std::optional<size_t> Best;
    for (auto [Index, Rival] : enumerate(Rivals))
      if (Rival->beats(Base) &&
          (!Best || Rival->median() < Rivals[*Best]->median()))
        Best = Index;
    if (!Best || (Rivals[*Best]->IsRepeated && Base.IsRepeated))
      return Best;
    Trials.repeat(*Rivals[*Best]);
    Trials.repeat(Base);
  }
}

static bool anySighting(const Attempt &Tried, const FunctionName &Name,
                        function_ref<bool(const TrialCycle &)> Test) {
  return any_of(Tried.Cycles, [&](const TrialCycle &Cycle) {
    return Cycle.Name == Name && Test(Cycle);
  });
}

static bool isRewritten(const Attempt &Tried, const FunctionName &Name) {
  return anySighting(Tried, Name, std::not_fn(&TrialCycle::IsSkipped));
}

/// Changes the cycle's part of \p Settings to what wins.
static void runRound(Runner &Trials, ArrayRef<unsigned> SharedBudgets,
                     Round &Own, SettingsByCycle &Settings) {
  const TrialCycle &Cycle = Own.Cycle;
  std::string &Entry = Settings[Cycle.Name];
  auto Try = [&](const std::string &Candidate) {
    Entry = withCandidate(Cycle.Settings, Candidate);
    Attempt Tried = Trials.trySettings(
        Settings, Cycle.Name.Function + " with " +
                      (Candidate.empty() ? "the default" : Candidate));
    Own.Rows.emplace_back(Candidate, Tried.Timed);
    return Tried;
  };

  Attempt Default = Try("");
  if (!Default.Timed->isValid() || !isRewritten(Default, Cycle.Name)) {
    Own.Rows.resize(Default.Timed->isValid() ? 0 : 1);
    Own.Remark = "it has no loop that works by default, so its entry stays";
    Entry = Cycle.Settings;
    return;
  }
  bool IsDirected = isRewritten(Try(SkipWord.str()), Cycle.Name);
  if (IsDirected) {
    Own.Rows.pop_back();
    Own.Remark = "a directive picks its stack; remove that to tune it";
  }
  std::vector<std::string> Candidates = candidates(
      SharedBudgets,
      !IsDirected &&
          anySighting(Default, Cycle.Name, std::mem_fn(&TrialCycle::HasStack)));
  // The entry may hold what the table does not, such as a promise.
  if (std::string Saved = tunedPart(Cycle.Settings);
      !Saved.empty() && !is_contained(Candidates, Saved))
    Candidates.push_back(Saved);
  for_each(drop_begin(Candidates), Try);

  std::optional<size_t> Winner = findWinner(
      Trials, *Default.Timed, to_vector(make_second_range(Own.Rows)));
  Entry = withCandidate(Cycle.Settings, Own.Rows[Winner.value_or(0)].first);
}

Expected<SearchResult> search(Runner &Trials,
                              ArrayRef<unsigned> SharedBudgets) {
  SearchResult Result;
  if (Error Failure = Trials.tryCurrent().moveInto(Result.Current))
    return Failure;
  Result.Original = Trials.tryOriginal().Timed;
  if (Result.Original->Differs)
    return createStringError(
        "the original and the rewrite disagree, so nothing is chosen; " +
        Result.Original->Failure +
        "\n  for the last digits of floats, build with -fmad=false or give "
        "--tune-ignore");

  SettingsByCycle Saved, Skipping;
  for (const TrialCycle &Cycle : Result.Current.Cycles) {
    if (!Saved.emplace(Cycle.Name, Cycle.Settings).second)
      continue;
    // Otherwise a directive or --exclude skips it.
    bool IsOpen = isRewritten(Result.Current, Cycle.Name) ||
                  StringRef(tunedPart(Cycle.Settings)).contains(SkipWord);
    if (IsOpen)
      Result.Rounds.push_back({Cycle});
    Skipping[Cycle.Name] =
        IsOpen ? withCandidate(Cycle.Settings, SkipWord) : Cycle.Settings;
  }

  // Cycles may lose only together, as when any one of them costs a kernel its
  // registers. Each then has to show its worth beside the others' recursion.
  bool LosesAsAWhole = Result.Original->beats(*Result.Current.Timed);
  Result.Settings = LosesAsAWhole ? Skipping : Saved;
  for (Round &Next : Result.Rounds) {
    runRound(Trials, SharedBudgets, Next, Result.Settings);
    if (!Next.Remark.empty())
      Skipping[Next.Cycle.Name] = Result.Settings[Next.Cycle.Name];
  }

  // Small losses add up over the rounds.
  Result.Best = Trials.trySettings(Result.Settings, "all choices").Timed;
  SmallVector<Timing *> Wholes = {Result.Current.Timed};
  if (Result.Original->beats(*Result.Best))
    Wholes.push_back(Trials.trySettings(Skipping, "all skipped").Timed);
  std::optional<size_t> Whole = findWinner(Trials, *Result.Best, Wholes);
  if (Whole || !Result.Best->isValid()) {
    Result.Best = Wholes[Whole.value_or(0)];
    Result.Settings = Whole.value_or(0) == 0 ? Saved : Skipping;
  }
  if (SignalGuard::isStopping())
    return createStringError("interrupted");
  if (!Result.Best->isValid())
    return createStringError("the command does not work every time: " +
                             Result.Best->Failure);
  return Result;
}

} // namespace unrecurse
