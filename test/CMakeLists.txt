find_program(UNRECURSE_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
# conda keeps FileCheck out of bin.
find_path(UNRECURSE_FILECHECK_DIR FileCheck
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm)

add_custom_target(check
  COMMAND ${UNRECURSE_LIT} --succinct --verbose ${CMAKE_CURRENT_SOURCE_DIR}
    --param unrecurse=$<TARGET_FILE:unrecurse>
    --param llvm_bin=${UNRECURSE_FILECHECK_DIR}
  USES_TERMINAL)
