add_unrecurse_library(Driver
  Diagnostics.cpp
  Driver.cpp
  Inputs.cpp
  OtherLanguages.cpp
  LINK_CLANG DEPENDS Output Session)
