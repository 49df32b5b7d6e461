add_unrecurse_library(Frontend
  ClangCommand.cpp
  CompileCommand.cpp
  CompilerFlags.cpp
  CompilerQuery.cpp
  DefaultDevice.cpp
  ErrorCollector.cpp
  Intrinsics.cpp
  Limits.cpp
  LostCalls.cpp
  MacroViews.cpp
  NameExpressions.cpp
  NvccOptions.cpp
  NvccSpellings.cpp
  NvrtcPrelude.cpp
  Parser.cpp
  Qualifiers.cpp
  RespellingFileSystem.cpp
  RewrittenIncludes.cpp
  Toolchain.cpp
  LINK_CLANG DEPENDS Source Support)

# Where the build found its tools is the last good guess at run time, unless
# the program is made for other machines.
set(cuda_root "")
set(llvm_bin "")
if(NOT UNRECURSE_STATIC)
  set(llvm_bin ${LLVM_TOOLS_BINARY_DIR})
  find_program(UNRECURSE_NVCC nvcc)
  if(UNRECURSE_NVCC)
    cmake_path(GET UNRECURSE_NVCC PARENT_PATH cuda_root)
    cmake_path(GET cuda_root PARENT_PATH cuda_root)
  endif()
endif()
set_property(SOURCE Toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  UNRECURSE_BUILD_CUDA_ROOT="${cuda_root}"
  UNRECURSE_BUILD_LLVM_BIN="${llvm_bin}")
