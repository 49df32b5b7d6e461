cmake_minimum_required(VERSION 3.20)
project(unrecurse VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Rewrites recursive CUDA device functions as loops")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The tarball has LLVM here. Unlike a RUNPATH, an RPATH also holds for the
# libraries that LLVM's need.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/unrecurse/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_link_options(LINKER:--disable-new-dtags)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include(cmake/AddUnrecurse.cmake)
add_subdirectory(lib)
add_subdirectory(tool)
add_subdirectory(editor)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_subdirectory(test)
  find_package(GTest CONFIG QUIET)
  if(GTest_FOUND)
    add_subdirectory(unittests)
  endif()
  include(cmake/Install.cmake)
else()
  # As with FetchContent: offer what the installed package does.
  add_executable(unrecurse::unrecurse ALIAS unrecurse)
  add_library(unrecurse::runtime ALIAS unrecurseRuntime)
  set_property(GLOBAL PROPERTY UNRECURSE_PROGRAM ${PROJECT_BINARY_DIR}/bin/unrecurse)
  set_property(GLOBAL PROPERTY UNRECURSE_VERSION ${PROJECT_VERSION})
  include(cmake/UnrecurseTarget.cmake)
endif()
