add_unrecurse_library(Target Cuda.cpp Gpu.cpp Hip.cpp Sycl.cpp TargetInfo.cpp DEPENDS Support)
