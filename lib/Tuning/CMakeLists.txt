add_unrecurse_library(Tuning
  OutputFilter.cpp
  Trial.cpp
  Tuner.cpp
  DEPENDS Support)
