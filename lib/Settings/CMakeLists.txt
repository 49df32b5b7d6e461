add_unrecurse_library(Settings Choices.cpp Setting.cpp DEPENDS Support Target)
