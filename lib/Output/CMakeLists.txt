add_unrecurse_library(Output
  Destination.cpp
  Diff.cpp
  FileWriter.cpp
  ReportPrinter.cpp
  DEPENDS Support Target)
