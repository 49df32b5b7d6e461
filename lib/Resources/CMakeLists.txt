add_unrecurse_library(Resources
  Measure.cpp
  PtxasLog.cpp
  LINK_CLANG DEPENDS Output)
