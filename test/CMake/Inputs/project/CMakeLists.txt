# A user's project. FROM says how it gets unrecurse: package, git or nowhere.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "")
project(user LANGUAGES CXX CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(STACK local CACHE STRING "")

add_executable(app $<1:src/main.cu> src/host.cpp)
target_include_directories(app PRIVATE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:DIVISOR=2>)
# -G keeps nvcc from removing recursion itself, and --keep leaves the PTX to look at.
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-G --keep>)

if(FROM STREQUAL "package")
  find_package(unrecurse 0.1 REQUIRED)
elseif(FROM STREQUAL "git")
  include(FetchContent)
  FetchContent_Declare(unrecurse GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(unrecurse)
endif()
if(FROM)
  unrecurse_target(app STACK ${STACK} MAX_DEPTH 40 STRICT)
  target_link_libraries(app PRIVATE unrecurse::runtime)
endif()
