// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Groups cycles by their keys, and finds those that share functions.

#include "Sightings.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace unrecurse {

static bool isCuda(const Unit &Input) {
  return Input.Flags.languageOf(Input.File) == Language::Cuda;
}

/// Pairs of different cycles that share a function, in both orders. A unit that
/// sees both has settled that by itself.
static std::vector<std::pair<Sighting, Sighting>>
findNeighbours(const Sightings &All) {
  std::map<std::pair<std::string, unsigned>, SmallVector<StringRef>> KeysAt;
  for (const auto &[Key, Seen] : All.ByKey)
    for (const auto &Definition : Seen.front().Cycle->Definitions)
      KeysAt[Definition].push_back(Key);

  std::vector<std::pair<Sighting, Sighting>> Pairs;
  for (ArrayRef<StringRef> Keys : make_second_range(KeysAt))
    for (StringRef Key : Keys)
      for (StringRef OtherKey : Keys) {
        ArrayRef<Sighting> Seen = All.ByKey.find(Key)->second,
                           Others = All.ByKey.find(OtherKey)->second;
        if (std::ranges::find_first_of(Seen, Others, {}, &Sighting::UnitIndex,
                                       &Sighting::UnitIndex) == Seen.end())
          Pairs.emplace_back(Seen.front(), Others.front());
      }
  return Pairs;
}

/// The loop of a cycle that spans files allows for any of them to be missing.
static bool servesPart(const CycleFindings &Whole, const CycleFindings &Part) {
  return !Whole.Edits.empty() && !Part.Edits.empty() &&
         Whole.Definitions.begin()->first !=
             Whole.Definitions.rbegin()->first &&
         Whole.Definitions.size() > Part.Definitions.size() &&
         std::ranges::includes(Whole.Definitions, Part.Definitions);
}

Sightings gatherSightings(ArrayRef<Unit> Units, ArrayRef<UnitFindings> Found) {
  Sightings All;
  // Plain C++ cannot see that a header's function is device code too.
  for (bool Cuda : {true, false})
    for (const auto &[Index, Findings] : enumerate(Found))
      for (const CycleFindings &Cycle : Findings.Cycles) {
        if (isCuda(Units[Index]) != Cuda)
          continue;
        SmallVector<Sighting> &Seen = All.ByKey[Cycle.Key];
        if (Seen.empty() || isCuda(Units[Seen.front().UnitIndex]) == Cuda)
          Seen.push_back({Index, &Cycle});
      }

  StringSet<> Parts;
  for (const auto &[Whole, Part] : findNeighbours(All))
    if (servesPart(*Whole.Cycle, *Part.Cycle) &&
        (isCuda(Units[Whole.UnitIndex]) || !isCuda(Units[Part.UnitIndex])) &&
        Found[Whole.UnitIndex].StackLimit <= Found[Part.UnitIndex].StackLimit)
      Parts.insert(Part.Cycle->Key);
  All.ByKey.remove_if(
      [&](const auto &Entry) { return Parts.contains(Entry.first); });

  for (const auto &[One, Other] : findNeighbours(All))
    if (!One.Cycle->Edits.empty())
      All.Overlaps.try_emplace(One.Cycle->Key, Other);
  return All;
}

} // namespace unrecurse
