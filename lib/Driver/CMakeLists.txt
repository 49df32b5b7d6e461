add_unrecurse_library(Driver
  CycleFindings.cpp
  Diagnostics.cpp
  Driver.cpp
  Inputs.cpp
  LinkedGraph.cpp
  OtherLanguages.cpp
  Project.cpp
  Recovery.cpp
  Sightings.cpp
  SpanningCycles.cpp
  Unit.cpp
  LINK_CLANG DEPENDS Frontend Output Resources Rewriting)
