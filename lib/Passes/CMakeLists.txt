add_unrecurse_library(Passes
  Homes.cpp
  Liveness.cpp
  Parameters.cpp
  Passes.cpp
  SimplifyGraph.cpp
  Steps.cpp

  DEPENDS IR)
