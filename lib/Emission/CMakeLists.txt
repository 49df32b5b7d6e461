# The runtime's identifiers, which a user's macro must not replace.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/unrecurse/*.cuh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(words)
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX REPLACE "//[^\n]*|\"[^\"\n]*\"|#include[^\n]*" "" text "${text}")
  string(REGEX MATCHALL "[A-Za-z0-9_]+" found "${text}")
  list(APPEND words ${found})
endforeach()
list(FILTER words EXCLUDE REGEX "^([0-9]|_|UNRECURSE_)")
list(REMOVE_DUPLICATES words)
list(SORT words)
list(JOIN words "\",\n\"" words)
file(CONFIGURE OUTPUT RuntimeWords.inc CONTENT "\"${words}\"\n")

add_unrecurse_library(Emission
  CodeWriter.cpp
  DeclareVariables.cpp
  Edits.cpp
  Emit.cpp
  FirstCall.cpp
  Primitives.cpp
  RuntimeTypes.cpp
  StepPrinter.cpp
  Storage.cpp

  DEPENDS IR Planning)
target_include_directories(unrecurseEmission PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
