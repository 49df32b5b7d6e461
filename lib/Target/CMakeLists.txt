add_unrecurse_library(Target Gpu.cpp)
