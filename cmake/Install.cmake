# What `cmake --install` and CPack put where. The program finds its parts by
# these relative paths, so GNUInstallDirs does not apply.

install(TARGETS unrecurse unrecurseRuntime EXPORT unrecurseTargets
  RUNTIME DESTINATION bin)
install(DIRECTORY runtime/unrecurse DESTINATION include)
install(FILES LICENSE cmake/copyright DESTINATION share/doc/unrecurse)
install(DIRECTORY docs/ DESTINATION share/doc/unrecurse)

install(CODE "set(program [[$<TARGET_FILE:unrecurse>]])
  set(version ${PROJECT_VERSION})
  set(page [[${PROJECT_BINARY_DIR}/package/unrecurse.1]])")
install(SCRIPT cmake/ManPage.cmake)
install(FILES ${PROJECT_BINARY_DIR}/package/unrecurse.1.gz DESTINATION share/man/man1)

if(UNRECURSE_STATIC)
  set(resources clang/${LLVM_VERSION_MAJOR})
  install(DIRECTORY ${LLVM_LIBRARY_DIR}/${resources}/include
    DESTINATION lib/unrecurse/lib/${resources})
endif()
set(UNRECURSE_LICENSES "" CACHE PATH "A folder with the licences of what is linked in")
if(UNRECURSE_LICENSES)
  install(DIRECTORY ${UNRECURSE_LICENSES}/ DESTINATION share/doc/unrecurse/licenses)
endif()

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/unrecurse)
configure_package_config_file(cmake/unrecurseConfig.cmake.in
  package/unrecurseConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/unrecurseConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT unrecurseTargets NAMESPACE unrecurse:: DESTINATION ${package_dir})
install(FILES
  cmake/UnrecurseTarget.cmake
  ${PROJECT_BINARY_DIR}/package/unrecurseConfig.cmake
  ${PROJECT_BINARY_DIR}/package/unrecurseConfigVersion.cmake
  DESTINATION ${package_dir})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The unrecurse maintainers")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION
  "A command-line tool, compiler launcher and CMake package, built on Clang.")
set(CPACK_PACKAGE_FILE_NAME
  unrecurse-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
# Debian's toolkit is not free, and NVIDIA's is from another repository.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit | nvidia-cuda-toolkit")

# The tarball brings LLVM along. So does the .deb, unless that LLVM is Debian's.
if(NOT UNRECURSE_STATIC)
  set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/BundleLLVM.cmake)
endif()
set(CPACK_UNRECURSE_LLVM_LIBRARY_DIR ${LLVM_LIBRARY_DIR})
set(CPACK_UNRECURSE_LLVM_VERSION ${LLVM_VERSION_MAJOR})
if(LLVM_LIBRARY_DIR MATCHES "^/usr/lib/llvm-[0-9]+/lib$")
  # Clang's headers. dpkg-shlibdeps adds the libraries.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${LLVM_VERSION_MAJOR}-dev)
endif()
include(CPack)
