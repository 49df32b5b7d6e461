add_unrecurse_library(Lowering
  AddressTracker.cpp
  AsWritten.cpp
  BodyLayout.cpp
  BuildExpr.cpp
  CopiedParameters.cpp
  CycleLayout.cpp
  InstanceFacts.cpp
  KeepOperand.cpp
  Lower.cpp
  LowerBindings.cpp
  LowerCall.cpp
  LowerControl.cpp
  LowerDecl.cpp
  LowerExpr.cpp
  LowerLambda.cpp
  LowerResult.cpp
  LowerSignature.cpp
  LowerStmt.cpp
  LowerText.cpp
  Mentions.cpp
  PreprocessorLog.cpp
  SourceText.cpp
  SpecialMembers.cpp
  Types.cpp
  VirtualCalls.cpp

  CLANG DEPENDS Analysis IR)
