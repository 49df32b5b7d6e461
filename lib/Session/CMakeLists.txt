add_unrecurse_library(Session
  IncludePlaces.cpp
  KernelMemory.cpp
  Link.cpp
  LinkedGraph.cpp
  Locations.cpp
  Rewrite.cpp
  Screening.cpp
  Session.cpp
  Sites.cpp
  SourcesOnly.cpp
  SpanningCycles.cpp
  StackLimit.cpp
  StoredLoops.cpp
  Summarize.cpp
  UnitChoices.cpp
  CLANG DEPENDS Emission Frontend Lowering Owners Passes Planning Resources)
