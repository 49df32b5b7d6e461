add_unrecurse_library(Planning FrameShape.cpp KindChoice.cpp StackPlan.cpp DEPENDS IR Support)
