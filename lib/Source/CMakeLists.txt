add_unrecurse_library(Source
  BodyLayout.cpp
  Configurations.cpp
  PreprocessorLog.cpp
  SkippedDeclarations.cpp
  SourceText.cpp
  CLANG DEPENDS GraphAnalysis IR)
