add_unrecurse_library(Support Options.cpp)
