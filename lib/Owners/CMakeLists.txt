add_unrecurse_library(Owners
  Bystanders.cpp
  DestructorEdit.cpp
  ImplicitMembers.cpp
  OwnerParts.cpp
  Owners.cpp
  SharedOwners.cpp
  CLANG DEPENDS BodyAnalysis)
