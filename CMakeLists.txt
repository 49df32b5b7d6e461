cmake_minimum_required(VERSION 3.20)
project(unrecurse VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include(cmake/AddUnrecurse.cmake)
add_subdirectory(lib)
add_subdirectory(tool)
add_subdirectory(editor)
add_subdirectory(test)
