// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// Matches up the cycles that different units see in the same text.

#ifndef UNRECURSE_LIB_DRIVER_SIGHTINGS_H
#define UNRECURSE_LIB_DRIVER_SIGHTINGS_H

#include "unrecurse/Driver/Unit.h"
#include "llvm/ADT/MapVector.h"

namespace unrecurse {

/// A cycle as one unit sees it.
struct Sighting {
  size_t UnitIndex;
  const CycleFindings *Cycle;
};

struct Sightings {
  /// Lacks the cycles that are part of a larger one whose loop serves them too,
  /// as where a file includes only some classes of a hierarchy.
  llvm::MapVector<llvm::StringRef, llvm::SmallVector<Sighting>> ByKey;
  /// Rewritten cycles that share a function with another, by their keys.
  llvm::MapVector<llvm::StringRef, Sighting> Overlaps;
};

/// \p Found is parallel to \p Units.
Sightings gatherSightings(llvm::ArrayRef<Unit> Units,
                          llvm::ArrayRef<UnitFindings> Found);

} // namespace unrecurse

#endif // UNRECURSE_LIB_DRIVER_SIGHTINGS_H
