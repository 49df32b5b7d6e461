add_unrecurse_library(Driver
  Diagnostics.cpp
  Driver.cpp
  Inputs.cpp
  Project.cpp Sightings.cpp
  Unit.cpp
  LINK_CLANG DEPENDS Frontend Output Resources Rewriting)
