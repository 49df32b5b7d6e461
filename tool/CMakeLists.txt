add_executable(unrecurse
  CommandLine.cpp
  Main.cpp)
target_link_libraries(unrecurse PRIVATE unrecurseDriver unrecurseLauncher unrecurseTuning)
set_property(SOURCE CommandLine.cpp PROPERTY COMPILE_DEFINITIONS
  UNRECURSE_VERSION="${PROJECT_VERSION}")
set_target_properties(unrecurse PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH_USE_LINK_PATH ON)

# The program finds the runtime in ../include, built or installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/include
  SYMBOLIC)
install(TARGETS unrecurse RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/unrecurse DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/unrecurse)
