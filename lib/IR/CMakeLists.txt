add_unrecurse_library(IR
  Cycle.cpp
  Expr.cpp
  Function.cpp
  Operator.cpp
  Printer.cpp
  Verifier.cpp)
