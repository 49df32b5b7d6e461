add_unrecurse_library(Resources Measure.cpp Verdict.cpp LINK_CLANG DEPENDS Frontend Output)
