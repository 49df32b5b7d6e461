add_unrecurse_library(Planning
  FrameShape.cpp
  KindChoice.cpp
  LocalBudget.cpp
  RegisterBudget.cpp
  SharedBudget.cpp
  StackPlan.cpp
  DEPENDS IR Support)
