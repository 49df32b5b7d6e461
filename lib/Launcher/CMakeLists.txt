add_unrecurse_library(Launcher
  Copies.cpp
  DependencyFile.cpp
  DeviceCalls.cpp
  DeviceImages.cpp
  DeviceKernels.cpp
  Forecast.cpp
  IncludeGraph.cpp
  Launcher.cpp
  LineMarkers.cpp
  ReadCommand.cpp
  SelfCalls.cpp
  StagingFolder.cpp
  LINK_CLANG DEPENDS Driver Tuning)
