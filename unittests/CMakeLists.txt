# Not part of `all`, so that building the tool needs no GoogleTest.
add_executable(unrecurse-unittests EXCLUDE_FROM_ALL
  IR/CycleTest.cpp
  IR/OperatorTest.cpp
  Passes/PassesTest.cpp
  Planning/StackPlanTest.cpp
  Resources/VerdictTest.cpp)
target_include_directories(unrecurse-unittests PRIVATE .)
target_link_libraries(unrecurse-unittests PRIVATE
  GTest::gtest_main unrecursePasses unrecursePlanning unrecurseResources)
set_target_properties(unrecurse-unittests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
add_dependencies(check unrecurse-unittests)
