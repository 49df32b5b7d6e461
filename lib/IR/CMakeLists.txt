add_unrecurse_library(IR Expr.cpp Function.cpp Printer.cpp)
