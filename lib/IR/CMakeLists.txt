add_unrecurse_library(IR
  Clone.cpp
  Cycle.cpp
  Expr.cpp
  Function.cpp
  Operator.cpp
  Printer.cpp
  Verifier.cpp)
