add_unrecurse_library(GraphAnalysis
  BodyScan.cpp
  CallGraph.cpp
  Cycles.cpp
  Declarations.cpp
  Directives.cpp
  FixedValue.cpp
  Launches.cpp
  LinkType.cpp
  Linkage.cpp
  Reach.cpp
  RuntimeCalls.cpp
  SkippedCode.cpp
  Surroundings.cpp
  CLANG DEPENDS Support Target)
