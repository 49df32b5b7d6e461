add_unrecurse_library(Tuning
  Candidates.cpp
  OutputFilter.cpp
  Runner.cpp
  Search.cpp
  Trial.cpp
  Tuner.cpp
  DEPENDS Output Settings)
