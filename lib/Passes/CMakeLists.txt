add_unrecurse_library(Passes
  Accumulator.cpp
  BaseCases.cpp
  Cooperation.cpp
  Counter.cpp
  DepthBound.cpp
  Dispatch.cpp
  Homes.cpp
  Joins.cpp
  LastCalls.cpp
  LastLevel.cpp
  Liveness.cpp
  Overlay.cpp
  Parameters.cpp
  Passes.cpp
  PendingCalls.cpp
  Rewrites.cpp
  SimplifyGraph.cpp
  SmallFrames.cpp
  SmallestFirst.cpp
  Speculation.cpp
  Steps.cpp

  DEPENDS IR Support)
