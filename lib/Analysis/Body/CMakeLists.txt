add_unrecurse_library(BodyAnalysis
  Access.cpp
  AddedCalls.cpp
  AddressTracker.cpp
  BlankObjects.cpp
  CopiedParameters.cpp
  DecidingAliases.cpp
  EffectScanner.cpp
  EvaluatedCode.cpp
  EvaluationOrder.cpp
  Forwarding.cpp
  InstanceCalls.cpp
  InstanceFacts.cpp
  InstanceObjects.cpp
  Mentions.cpp
  SpecialMembers.cpp
  SureReferents.cpp
  CLANG DEPENDS GraphAnalysis)
