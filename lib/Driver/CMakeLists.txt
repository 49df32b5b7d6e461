add_unrecurse_library(Driver
  Diagnostics.cpp
  Driver.cpp
  Findings.cpp
  LINK_CLANG DEPENDS Frontend Output Resources Rewriting)
