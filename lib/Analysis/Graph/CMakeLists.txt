add_unrecurse_library(GraphAnalysis
  BodyScan.cpp
  CallGraph.cpp
  CycleMap.cpp
  Cycles.cpp
  Declarations.cpp
  Directives.cpp
  FixedValue.cpp
  Launches.cpp
  LinkType.cpp
  Linkage.cpp
  Reach.cpp
  RuntimeCalls.cpp
  Surroundings.cpp
  CLANG DEPENDS Source Support Target)
