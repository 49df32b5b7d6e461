add_executable(unrecurse
  CommandLine.cpp
  Main.cpp)
target_link_libraries(unrecurse PRIVATE unrecurseDriver unrecurseLauncher unrecurseTuning)
set_property(SOURCE CommandLine.cpp PROPERTY COMPILE_DEFINITIONS
  UNRECURSE_VERSION="${PROJECT_VERSION}")
# The expression keeps multi-configuration generators from adding a folder.
set_target_properties(unrecurse PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)

# The program finds the runtime in ../include, built or installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/include
  SYMBOLIC)

# For sources that were rewritten before the build.
add_library(unrecurseRuntime INTERFACE)
target_include_directories(unrecurseRuntime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime> $<INSTALL_INTERFACE:include>)
set_target_properties(unrecurseRuntime PROPERTIES EXPORT_NAME runtime)
