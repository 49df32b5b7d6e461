add_unrecurse_library(Analysis
  BodyScan.cpp
  CallGraph.cpp
  Cycles.cpp
  Declarations.cpp
  Directives.cpp
  FixedValue.cpp
  Launches.cpp
  Linkage.cpp
  LinkType.cpp
  Reach.cpp
  RuntimeCalls.cpp
  SkippedCode.cpp
  Surroundings.cpp
  CLANG DEPENDS Support)
