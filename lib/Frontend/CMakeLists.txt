add_unrecurse_library(Frontend
  ClangCommand.cpp
  CompileCommand.cpp
  CompilerFlags.cpp
  ErrorCollector.cpp
  Intrinsics.cpp
  Limits.cpp
  LostCalls.cpp
  MacroViews.cpp
  NvccOptions.cpp
  NvccQuery.cpp
  NvccSpellings.cpp
  Parser.cpp
  Qualifiers.cpp
  RespellingFileSystem.cpp
  Toolchain.cpp
  LINK_CLANG DEPENDS Source Support)

# Where the build found its tools is the last good guess at run time.
find_program(UNRECURSE_NVCC nvcc)
set(cuda_root "")
if(UNRECURSE_NVCC)
  cmake_path(GET UNRECURSE_NVCC PARENT_PATH cuda_root)
  cmake_path(GET cuda_root PARENT_PATH cuda_root)
endif()
set_property(SOURCE Toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  UNRECURSE_BUILD_CUDA_ROOT="${cuda_root}"
  UNRECURSE_BUILD_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
