# Run by CPack on the staged files. Adds Clang's headers and the shared
# libraries that a machine without LLVM may lack, under lib/unrecurse.

cmake_policy(VERSION 3.20)
if(CPACK_GENERATOR STREQUAL "DEB" AND CPACK_DEBIAN_PACKAGE_DEPENDS)
  return()
endif()

set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
# LLVM's libraries look for their own dependencies in ../lib.
set(bundle "${prefix}/lib/unrecurse/lib")

set(resources clang/${CPACK_UNRECURSE_LLVM_VERSION})
file(REAL_PATH "${CPACK_UNRECURSE_LLVM_LIBRARY_DIR}/${resources}/include" headers)
file(COPY "${headers}/" DESTINATION "${bundle}/${resources}/include")

# The C and C++ libraries must be the machine's own.
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM linux+elf)
file(GLOB programs "${prefix}/bin/*")
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES ${programs}
  RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX twice
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
# Debian's libraries are reached by several paths.
foreach(name IN LISTS twice_FILENAMES)
  list(GET twice_${name} 0 library)
  list(APPEND libraries "${library}")
endforeach()

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" library)
  configure_file("${library}" "${bundle}/${name}" COPYONLY)

  # Debian knows each library's licence, under a path with or without /usr.
  string(REGEX REPLACE "^/usr" "*" pattern "${library}")
  execute_process(COMMAND dpkg-query --search "${pattern}"
    OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(EXISTS "/usr/share/doc/${owner}/copyright")
    configure_file("/usr/share/doc/${owner}/copyright"
      "${prefix}/share/doc/unrecurse/licenses/${owner}" COPYONLY)
  endif()
endforeach()
