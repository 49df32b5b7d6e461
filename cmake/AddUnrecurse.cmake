option(UNRECURSE_WERROR "Treat compiler warnings as errors" OFF)
option(UNRECURSE_STATIC "Link all but the C library into the program" OFF)

if(UNRECURSE_STATIC)
  # LLVM's own targets for these archives depend on its shared library.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  list(JOIN archives , archives)
  set(UNRECURSE_LLVM -Wl,--start-group,${archives},--end-group
    -L${LLVM_LIBRARY_DIR} -l:libz.a -l:libzstd.a -pthread -ldl -lrt)
  set(UNRECURSE_CLANG_CPP "")
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections)
  set(CMAKE_SKIP_RPATH ON)
else()
  set(UNRECURSE_LLVM LLVM)
  find_library(UNRECURSE_CLANG_CPP clang-cpp REQUIRED
    HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
endif()

# What every target of the project is compiled with.
add_library(unrecurseOptions INTERFACE)
target_include_directories(unrecurseOptions INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(unrecurseOptions SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(unrecurseOptions INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${UNRECURSE_WERROR}>:-Werror>)
target_link_libraries(unrecurseOptions INTERFACE ${UNRECURSE_LLVM})

# The stages go into the clang-tidy plugin too.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Headers take most of a file's compile time, so all stages share two sets.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
foreach(set LLVM Clang)
  add_library(unrecurse${set}Headers OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
  target_link_libraries(unrecurse${set}Headers PRIVATE unrecurseOptions)
  target_precompile_headers(unrecurse${set}Headers PRIVATE
    <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h> <llvm/ADT/StringExtras.h>
    <llvm/ADT/StringSet.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
    <llvm/Support/FormatVariadic.h> <deque> <map> <set> <variant>)
endforeach()
target_precompile_headers(unrecurseClangHeaders PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>)

# add_unrecurse_library(Stage SOURCE... [CLANG | LINK_CLANG] [DEPENDS Stage...])
# CLANG marks a stage that includes Clang's AST headers.
# LINK_CLANG marks one that needs only Clang's lighter headers.
function(add_unrecurse_library stage)
  cmake_parse_arguments(ARG "CLANG;LINK_CLANG" "" "DEPENDS" ${ARGN})
  add_library(unrecurse${stage} STATIC ${ARG_UNPARSED_ARGUMENTS})
  list(TRANSFORM ARG_DEPENDS PREPEND unrecurse)
  target_link_libraries(unrecurse${stage} PUBLIC unrecurseOptions ${ARG_DEPENDS})
  if(ARG_CLANG OR ARG_LINK_CLANG)
    target_link_libraries(unrecurse${stage} PUBLIC ${UNRECURSE_CLANG_CPP})
    target_precompile_headers(unrecurse${stage} REUSE_FROM unrecurseClangHeaders)
  else()
    target_precompile_headers(unrecurse${stage} REUSE_FROM unrecurseLLVMHeaders)
  endif()
endfunction()
