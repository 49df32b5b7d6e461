add_unrecurse_library(Resources Measure.cpp LINK_CLANG DEPENDS Output)
