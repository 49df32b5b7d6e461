# Each part is built only where LLVM came with the libraries that it needs.
string(COMPARE EQUAL ${CMAKE_SOURCE_DIR} ${PROJECT_SOURCE_DIR} is_top_level)
option(UNRECURSE_EDITORS "Build the clang-tidy check and the drop-ins"
  ${is_top_level})
find_path(UNRECURSE_TIDY_HEADERS clang-tidy/NoLintDirectiveHandler.h
  HINTS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT UNRECURSE_EDITORS OR NOT UNRECURSE_TIDY_HEADERS)
  message(STATUS "Not building the clang-tidy check or the drop-ins")
  return()
endif()

# Objects, as nothing refers to the check: it registers itself.
add_library(unrecurseCheck OBJECT DeviceRecursionCheck.cpp Reparse.cpp)
target_link_libraries(unrecurseCheck PUBLIC unrecurseSession)
target_precompile_headers(unrecurseCheck REUSE_FROM unrecurseClangHeaders)

add_library(unrecurseTidyPlugin MODULE)
target_link_libraries(unrecurseTidyPlugin PRIVATE unrecurseCheck)
set_target_properties(unrecurseTidyPlugin PROPERTIES
  OUTPUT_NAME unrecurse-tidy
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS unrecurseTidyPlugin LIBRARY DESTINATION lib COMPONENT editors)

add_unrecurse_library(NvccDatabase NvccDatabase.cpp
  LINK_CLANG DEPENDS Frontend Output)
file(GLOB tidy_modules ${LLVM_LIBRARY_DIR}/libclangTidy*Module.a)

# add_drop_in(name SOURCE LIBRARIES name... WRAP MACRO=mangled_name...)
function(add_drop_in name source)
  cmake_parse_arguments(ARG "" "" "LIBRARIES;WRAP" ${ARGN})
  set(archives ${tidy_modules})
  foreach(library ${ARG_LIBRARIES} clangTidy clangTidyUtils clangIncludeCleaner
      clangQuery)
    list(APPEND archives ${LLVM_LIBRARY_DIR}/lib${library}.a)
    if(NOT EXISTS ${LLVM_LIBRARY_DIR}/lib${library}.a)
      message(STATUS "Not building ${name}, for lack of lib${library}.a")
      return()
    endif()
  endforeach()
  # clangd's refactorings register themselves too.
  list(TRANSFORM archives REPLACE ".*Tweaks.a$"
    "-Wl,--whole-archive,\\0,--no-whole-archive")

  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE
    -Wl,--start-group ${archives} -Wl,--end-group
    unrecurseCheck unrecurseNvccDatabase)
  foreach(entry ${ARG_WRAP})
    string(REGEX MATCH "(.*)=(.*)" entry ${entry})
    target_compile_definitions(${name} PRIVATE ${CMAKE_MATCH_1}="${CMAKE_MATCH_2}")
    target_link_options(${name} PRIVATE LINKER:--wrap=${CMAKE_MATCH_2})
  endforeach()
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  install(TARGETS ${name} RUNTIME DESTINATION bin COMPONENT editors)
endfunction()

add_drop_in(unrecurse-tidy TidyMain.cpp
  LIBRARIES clangTidyMain
  WRAP RUN_CLANG_TIDY=_ZN5clang4tidy12runClangTidyERNS0_16ClangTidyContextERKNS_7tooling19CompilationDatabaseEN4llvm8ArrayRefINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEENS7_18IntrusiveRefCntPtrINS7_3vfs17OverlayFileSystemEEEbbNS7_9StringRefEb)

add_drop_in(unrecurse-clangd ClangdMain.cpp
  LIBRARIES clangdMain clangDaemon clangDaemonTweaks clangdSupport
  WRAP
    INFER_MISSING_COMMANDS=_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE
    IS_FAST_TIDY_CHECK=_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE
    MANGLE_COMMAND=_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE)
