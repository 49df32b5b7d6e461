add_unrecurse_library(Session
  IncludePlaces.cpp
  KernelMemory.cpp
  Link.cpp
  LinkedGraph.cpp
  Locations.cpp
  Rewrite.cpp
  Session.cpp
  Sites.cpp
  SpanningCycles.cpp
  StackLimit.cpp
  Summarize.cpp
  UnitChoices.cpp
  CLANG DEPENDS Emission Frontend Lowering Owners Passes Planning Resources)
