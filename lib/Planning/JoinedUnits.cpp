// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Joins what several units know of one cycle.

#include "Budgets.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace unrecurse {

static void unite(std::vector<unsigned> &Set, ArrayRef<unsigned> More,
                  unsigned Except) {
  append_range(Set, More);
  llvm::sort(Set);
  Set.erase(llvm::unique(Set), Set.end());
  erase(Set, Except);
}

/// Leaves the kernels and the cycles that are reached to the caller.
static void allowFor(CycleFacts &Joined, const CycleFacts &Other) {
  if (Joined.UnseenCallers.empty())
    Joined.UnseenCallers = Other.UnseenCallers;
  for (bool CycleFacts::*Holds :
       {&CycleFacts::MayBeReentered, &CycleFacts::SharedWithOtherFiles,
        &CycleFacts::OnDevice, &CycleFacts::OnHost,
        &CycleFacts::HasIndirectEntry, &CycleFacts::HasDirectEntry,
        &CycleFacts::HasUnknownCalls})
    Joined.*Holds |= Other.*Holds;
  if (Other.Target->allowsLessThan(*Joined.Target))
    Joined.Target = Other.Target;
}

JoinedUnits::JoinedUnits(ArrayRef<UnitRequest> Units) {
  StringMap<unsigned> ByKey;
  for (const UnitRequest &Unit : Units) {
    std::vector<unsigned> &Own = Indices.emplace_back();
    for (const PlanRequest &Request : Unit.Cycles) {
      unsigned C = Requests.size();
      if (!Request.Key.empty())
        C = ByKey.try_emplace(Request.Key, C).first->second;
      if (C == Requests.size())
        Requests.push_back(Request);
      else if (Requests[C].Shape && Request.Shape)
        Requests[C].Shape->allowFor(*Request.Shape);
      Own.push_back(C);
    }
    add(Unit);
  }
  closeReaches();
}

void JoinedUnits::add(const UnitRequest &Unit) {
  ArrayRef<unsigned> Own = Indices.back();
  if (Indices.size() == 1 || Target->allowsLessThan(*Unit.Facts.Target))
    Target = Unit.Facts.Target;
  unsigned FirstKernel = Kernels.size();
  append_range(Kernels, Unit.Facts.Kernels);
  CyclesIn.resize(Kernels.size());
  Cycles.resize(Requests.size(), {.OnDevice = false});
  Sightings.resize(Requests.size());
  for (auto [C, Cycle] : zip_equal(Own, Unit.Facts.Cycles)) {
    Sightings[C].push_back({&Unit.Facts, &Cycle});
    allowFor(Cycles[C], Cycle);
    for (unsigned K : Cycle.Kernels) {
      Cycles[C].Kernels.push_back(FirstKernel + K);
      CyclesIn[FirstKernel + K].push_back(C);
    }
    unite(
        Cycles[C].Reaches,
        to_vector(map_range(Cycle.Reaches, [&](unsigned I) { return Own[I]; })),
        /*Except=*/C);
  }
}

/// Callers are told from callees by how much they reach, so a cycle must reach
/// all that any unit says its callees do.
void JoinedUnits::closeReaches() {
  for (auto [Shared, Seen] : enumerate(Sightings))
    if (Seen.size() > 1)
      for (auto [C, Cycle] : enumerate(Cycles))
        if (llvm::binary_search(Cycle.Reaches, Shared))
          unite(Cycle.Reaches, Cycles[Shared].Reaches, /*Except=*/C);
}

} // namespace unrecurse
