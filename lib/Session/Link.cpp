// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Matches up the cycles that different units see in the same text.

#include "Summary.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace unrecurse {

namespace {

/// A cycle as one unit sees it.
struct Sighting {
  const Unit *Input;
  CycleSummary *Cycle;

  bool hasDeviceCode() const {
    return Input->Flags.languageOf(Input->File) != Language::Cxx;
  }
  const TargetInfo &target() const {
    return Input->Flags.targetOf(Input->File);
  }
  bool sharesCalls() const {
    return Cycle->Request.Shape && Cycle->Request.Shape->SharesCalls;
  }
};

/// The sightings of one cycle. The first is chosen to write its text.
struct Group {
  SmallVector<Sighting> Seen;
  /// Plain C++ cannot see that a header's function is device code too, so it
  /// has no say if device code sees the cycle.
  SmallVector<Sighting> Followers;
  /// A larger cycle whose loop serves this one too, as where a file includes
  /// only some classes of a hierarchy.
  Group *Whole = nullptr;

  CycleSummary &chosen() const { return *Seen.front().Cycle; }
};

} // namespace

/// Leaves a cycle recursive in all the units that see it.
static void dispute(const Group &Cycle, const Sighting &Other) {
  const std::string &FirstFile = Cycle.Seen.front().Input->File,
                    &OtherFile = Other.Input->File;
  std::string Who = FirstFile == OtherFile
                        ? "two commands that compile '" + FirstFile + "'"
                        : "'" + FirstFile + "' and '" + OtherFile + "'";
  for (const Sighting &One : Cycle.Seen)
    if (One.Cycle->Result.Outcome != ReportEntry::Status::Skipped)
      One.Cycle->Result.refuse(
          {{}, Who + " need different rewrites"},
          "build with 'unrecurse nvcc', which rewrites it for each file, or "
          "put '// unrecurse: skip' before the function");
}

/// Where dialects need different texts, the one that allows most gets its loop.
static void settleDialects(Group &Cycle) {
  Sighting Leader =
      *llvm::max_element(Cycle.Seen, [](const Sighting &A, const Sighting &B) {
        return A.target().allowsLessThan(B.target());
      });
  erase_if(Cycle.Seen, [&](const Sighting &One) {
    if (&One.target() == &Leader.target() ||
        One.Cycle->UnsharedGist == Leader.Cycle->UnsharedGist)
      return false;
    One.Cycle->Request.Key.clear();
    if (One.Cycle->isRewritten())
      One.Cycle->Result.refuse(
          {{},
           "its text is rewritten for '" + Leader.Input->File +
               "', which is in another dialect than '" + One.Input->File + "'"},
          "build with the launcher, which rewrites it for each file");
    return true;
  });
}

/// Prefers a loop that does not share its calls, as every unit can run that.
static void choose(Group &Cycle) {
  Sighting *Best =
      std::ranges::min_element(Cycle.Seen, {}, [](const Sighting &One) {
        return std::pair(One.Cycle->Result.Outcome ==
                             ReportEntry::Status::Skipped,
                         One.sharesCalls());
      });
  std::swap(Cycle.Seen.front(), *Best);
  const CycleSummary &Chosen = Cycle.chosen();
  auto Gist = Cycle.Seen.front().sharesCalls() ? &CycleSummary::Gist
                                               : &CycleSummary::UnsharedGist;
  for (const Sighting &Other : Cycle.Seen)
    if (Other.Cycle->*Gist != Chosen.*Gist ||
        (Chosen.Gist && Other.Cycle->Request.Options != Chosen.Request.Options))
      return dispute(Cycle, Other);
}

/// Pairs of different cycles that share a function, in both orders. A unit that
/// sees both has settled that by itself.
static std::vector<std::pair<Group *, Group *>>
findNeighbours(MutableArrayRef<Group> Groups) {
  std::map<std::pair<std::string, unsigned>, SmallVector<Group *>> GroupsAt;
  for (Group &Cycle : Groups)
    for (const auto &Definition : Cycle.chosen().Definitions)
      GroupsAt[Definition].push_back(&Cycle);

  std::vector<std::pair<Group *, Group *>> Pairs;
  for (ArrayRef<Group *> Together : make_second_range(GroupsAt))
    for (Group *One : Together)
      for (Group *Other : Together)
        if (std::ranges::find_first_of(One->Seen, Other->Seen, {},
                                       &Sighting::Input,
                                       &Sighting::Input) == One->Seen.end())
          Pairs.emplace_back(One, Other);
  return Pairs;
}

/// The loop of a cycle that spans files allows for any of them to be missing.
static bool servesPart(const Sighting &Whole, const Sighting &Part) {
  const auto &All = Whole.Cycle->Definitions, &Some = Part.Cycle->Definitions;
  return Whole.Cycle->isRewritten() && Part.Cycle->isRewritten() &&
         (Whole.hasDeviceCode() || !Part.hasDeviceCode()) &&
         All.begin()->first != All.rbegin()->first &&
         All.size() > Some.size() && std::ranges::includes(All, Some);
}

/// A function has one text, so of cycles that share one, the largest must serve
/// the others. One that is refused for this can serve none.
static void settleOverlaps(MutableArrayRef<Group> Groups) {
  std::vector<std::pair<Group *, Group *>> Neighbours = findNeighbours(Groups);
  for (bool HasRefused = true; std::exchange(HasRefused, false);) {
    for (Group &Cycle : Groups)
      Cycle.Whole = nullptr;
    for (auto [Whole, Part] : Neighbours)
      if (servesPart(Whole->Seen.front(), Part->Seen.front()))
        Part->Whole = Whole;
    for (auto [One, Other] : Neighbours)
      if (!One->Whole && !Other->Whole && One->chosen().isRewritten()) {
        dispute(*One, Other->Seen.front());
        HasRefused = true;
      }
  }
}

static void follow(const Sighting &One, const Sighting &Chosen) {
  if (One.Cycle == Chosen.Cycle)
    return;
  One.Cycle->Chosen = Chosen.Cycle;
  One.Cycle->Result.IsRepeat = true;
  PlanRequest &Request = One.Cycle->Request;
  if (One.hasDeviceCode() != Chosen.hasDeviceCode())
    Request.Key.clear();
  else if (Request.Key != Chosen.Cycle->Request.Key)
    Request = Chosen.Cycle->Request;
}

void linkCycles(MutableArrayRef<UnitSummary> Units) {
  std::vector<Group> Groups;
  StringMap<size_t> ByKey;
  for (bool HasDeviceCode : {true, false})
    for (UnitSummary &Unit : Units)
      for (CycleSummary &Cycle : Unit.Cycles) {
        Sighting One = {Unit.Input, &Cycle};
        if (Unit.Result.IsUnfit || Cycle.IsDone)
          Cycle.Request.Key.clear();
        if (Cycle.Request.Key.empty() || One.hasDeviceCode() != HasDeviceCode)
          continue;
        auto [Known, IsNew] =
            ByKey.try_emplace(Cycle.Request.Key, Groups.size());
        Group &Own = IsNew ? Groups.emplace_back() : Groups[Known->second];
        (IsNew || Own.Seen.front().hasDeviceCode() == HasDeviceCode
             ? Own.Seen
             : Own.Followers)
            .push_back(One);
      }
  for_each(Groups, settleDialects);
  for_each(Groups, choose);
  settleOverlaps(Groups);
  for (Group &Cycle : Groups) {
    const Group *Largest = &Cycle;
    while (Largest->Whole)
      Largest = Largest->Whole;
    for (const Sighting &One : concat<Sighting>(Cycle.Seen, Cycle.Followers))
      follow(One, Largest->Seen.front());
  }
}

} // namespace unrecurse
