add_unrecurse_library(Planning FrameShape.cpp StackPlan.cpp DEPENDS IR Support)
