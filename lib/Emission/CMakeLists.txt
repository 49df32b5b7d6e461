add_unrecurse_library(Emission
  CodeWriter.cpp
  Emit.cpp
  StepPrinter.cpp
  Storage.cpp

  DEPENDS IR Planning)
