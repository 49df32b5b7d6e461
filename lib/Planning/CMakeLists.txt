add_unrecurse_library(Planning
  FrameShape.cpp
  JoinedUnits.cpp
  KindChoice.cpp
  LocalBudget.cpp
  RegisterBudget.cpp
  SharedBudget.cpp
  StackPlan.cpp
  DEPENDS IR Support Target)
