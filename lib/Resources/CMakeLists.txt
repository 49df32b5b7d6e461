add_unrecurse_library(Resources
  KernelMemory.cpp
  Measure.cpp
  PtxasLog.cpp
  StackLimit.cpp
  LINK_CLANG DEPENDS Output)
