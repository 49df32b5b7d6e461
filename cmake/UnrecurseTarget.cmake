# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Installed with the package, and included when the project is built as a part
# of another. Either sets the global properties UNRECURSE_PROGRAM and
# UNRECURSE_VERSION.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# unrecurse_target(TARGET [STACK kind] [MAX_DEPTH n] [STRICT] [OPTIONS option...])
# Compiles the target's CUDA and HIP sources through the launcher, and its C++
# sources if their compiler can make device code of them.
function(unrecurse_target target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "STRICT" "STACK;MAX_DEPTH" "OPTIONS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    list(GET ARG_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "unrecurse_target: unknown argument '${word}'; "
      "it takes STACK, MAX_DEPTH, STRICT and OPTIONS")
  elseif(DEFINED ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR
      "unrecurse_target: ${ARG_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(NOT TARGET "${target}")
    message(FATAL_ERROR "unrecurse_target: there is no target '${target}'")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "unrecurse_target: ${CMAKE_GENERATOR} runs no compiler "
      "launchers; use a Ninja or Makefile generator")
  endif()

  get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(imported TARGET ${target} PROPERTY IMPORTED)
  if(imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(FATAL_ERROR "unrecurse_target: '${target}' compiles nothing; "
      "name the targets that compile its code")
  endif()

  _unrecurse_set_launcher(${target} CUDA)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(HIP IN_LIST languages)
    _unrecurse_set_launcher(${target} HIP)
  endif()
  if(CMAKE_CXX_COMPILER MATCHES "(nvcc|hipcc|amdclang|dpcpp)[^/]*$"
      OR CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
    _unrecurse_set_launcher(${target} CXX)
  endif()
  if(TARGET unrecurse)
    add_dependencies(${target} unrecurse)
  endif()
endfunction()

# Reads the ARG_ variables of unrecurse_target.
function(_unrecurse_set_launcher target language)
  # Options that CMAKE_<LANG>_COMPILER_LAUNCHER or an earlier call gave stay
  # in force, unless these override them.
  get_property(rest TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
  set(options "")
  if(rest MATCHES "^([^;]*/)?unrecurse(;|$)")
    list(POP_FRONT rest)
    while(rest MATCHES "^-")
      list(POP_FRONT rest option)
      list(APPEND options ${option})
    endwhile()
    list(REMOVE_ITEM options --launch)
  endif()
  if(DEFINED ARG_STACK)
    list(APPEND options --stack=${ARG_STACK})
  endif()
  if(DEFINED ARG_MAX_DEPTH)
    list(APPEND options --max-depth=${ARG_MAX_DEPTH})
  endif()
  if(ARG_STRICT)
    list(APPEND options --strict)
  endif()
  list(APPEND options ${ARG_OPTIONS})
  if(options MATCHES "\\$<" AND CMAKE_VERSION VERSION_LESS 3.25)
    message(FATAL_ERROR "unrecurse_target: generator expressions in its "
      "arguments need CMake 3.25")
  endif()

  get_property(program GLOBAL PROPERTY UNRECURSE_PROGRAM)
  set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
    ${program} ${options} --launch ${rest})

  # Makefiles rebuild when a flag changes, but not when a launcher does.
  get_property(version GLOBAL PROPERTY UNRECURSE_VERSION)
  string(MD5 settings "${version};${options}")
  string(SUBSTRING ${settings} 0 8 settings)
  target_compile_definitions(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:${language}>:UNRECURSE_SETTINGS_${settings}>)
endfunction()

cmake_policy(POP)
