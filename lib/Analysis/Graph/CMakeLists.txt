add_unrecurse_library(GraphAnalysis
  Alternatives.cpp
  BodyScan.cpp
  CallGraph.cpp
  CycleMap.cpp
  Cycles.cpp
  Declarations.cpp
  Directives.cpp
  Families.cpp
  FixedValue.cpp
  LaunchShape.cpp
  Launches.cpp
  LinkType.cpp
  Linkage.cpp
  Reach.cpp
  RuntimeCalls.cpp
  Surroundings.cpp
  CLANG DEPENDS Source Support Target)
