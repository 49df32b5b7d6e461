add_unrecurse_library(Target Cuda.cpp Gpu.cpp DEPENDS Support)
