add_unrecurse_library(Source
  BodyLayout.cpp
  BodyTokens.cpp
  Configurations.cpp
  Files.cpp
  Forms.cpp
  Guards.cpp
  PassVariation.cpp
  PreprocessorLog.cpp
  Regions.cpp
  SkippedCode.cpp
  SkippedDeclarations.cpp
  Syntax.cpp
  CLANG DEPENDS Settings Target)
