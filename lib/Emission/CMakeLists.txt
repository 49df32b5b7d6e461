add_unrecurse_library(Emission
  CodeWriter.cpp
  Emit.cpp
  Primitives.cpp
  StepPrinter.cpp
  Storage.cpp

  DEPENDS IR Planning)
