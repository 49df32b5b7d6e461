// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
/// \file
/// The function that an analysis looks at, and what is known around it.

#ifndef UNRECURSE_ANALYSIS_BODY_BODYINPUT_H
#define UNRECURSE_ANALYSIS_BODY_BODYINPUT_H

#include "unrecurse/Analysis/Graph/CycleMap.h"
#include "unrecurse/Source/Configurations.h"

namespace unrecurse {

struct BodyInput {
  const CycleMap &Map;
  /// Which of the cycle's members it is.
  unsigned Index;
  const BuildFacts &Build;
  const Configurations &Configs;

  const CycleMember &member() const { return Map.cycle().Members[Index]; }
};

} // namespace unrecurse

#endif // UNRECURSE_ANALYSIS_BODY_BODYINPUT_H
