add_unrecurse_library(Launcher
  Copies.cpp
  IncludeGraph.cpp
  Launcher.cpp
  LineMarkers.cpp
  StagingFolder.cpp
  LINK_CLANG DEPENDS Driver Tuning)
