add_unrecurse_library(Support Options.cpp Process.cpp Recovery.cpp SourceSet.cpp)
