add_unrecurse_library(Support Gpu.cpp Options.cpp Process.cpp)
