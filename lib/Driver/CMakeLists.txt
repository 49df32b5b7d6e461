add_unrecurse_library(Driver
  Diagnostics.cpp
  Driver.cpp
  FilesRead.cpp
  Inputs.cpp
  OtherLanguages.cpp
  SelfContained.cpp
  LINK_CLANG DEPENDS Output Session)
