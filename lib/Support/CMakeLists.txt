add_unrecurse_library(Support Options.cpp Process.cpp DEPENDS Target)
