# launchlint_enable(<target>... [WERROR] [USE_COMMAND] [OPTIONS <key>=<value>...])
#
# Lints targets as they are built: by the plugin where the CUDA compiler is the
# Clang that launchlint was built for, and otherwise by the command.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(_launchlint_use_plugin target options)
  list(TRANSFORM options PREPEND "-fplugin-arg-launchlint-")
  foreach(flag "-fplugin=$<TARGET_FILE:launchlint::plugin>" ${options})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flag}>")
  endforeach()
  add_dependencies(${target} launchlint::plugin)
endfunction()

function(_launchlint_use_command target options strict)
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "launchlint_enable needs a compile database, which only the Ninja and "
                        "Makefile generators write")
  endif()
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  get_target_property(type ${target} TYPE)
  list(TRANSFORM options PREPEND "--")

  # A file keeps a long list of sources off the command line, and from the shell.
  set(script "${binary_dir}/CMakeFiles/${target}.dir/launchlint-$<CONFIG>.cmake")
  file(GENERATE OUTPUT "${script}" CONTENT "\
set(command [==[$<TARGET_FILE:launchlint::launchlint>]==])
set(target ${target})
set(database [==[${CMAKE_BINARY_DIR}]==])
set(source_dir [==[${source_dir}]==])
set(binary_dir [==[${binary_dir}]==])
set(sources [==[$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>]==])
set(options [==[${options}]==])
set(strict ${strict})
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LaunchlintRun.cmake]==])
")
  add_dependencies(${target} launchlint::launchlint)
  if(source_dir STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT type STREQUAL "OBJECT_LIBRARY")
    add_custom_command(TARGET ${target} PRE_LINK COMMAND "${CMAKE_COMMAND}" -P "${script}" VERBATIM)
    return()
  endif()
  # CMake lets no step be added to these targets, so another one follows them.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.launchlint")
  add_custom_command(OUTPUT "${stamp}" DEPENDS "$<TARGET_OBJECTS:${target}>"
                     COMMAND "${CMAKE_COMMAND}" -P "${script}"
                     COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
                     COMMENT "Linting ${target}" VERBATIM)
  add_custom_target(${target}-launchlint ALL DEPENDS "${stamp}")
  add_dependencies(${target}-launchlint ${target})
endfunction()

function(launchlint_enable)
  cmake_parse_arguments(PARSE_ARGV 0 arg "WERROR;USE_COMMAND" "" OPTIONS)
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "launchlint_enable needs a target")
  endif()
  list(TRANSFORM arg_OPTIONS REPLACE "^--" "")
  if(arg_WERROR)
    list(PREPEND arg_OPTIONS severity=error)
  endif()
  if(TARGET launchlint::plugin)
    get_target_property(clang_version launchlint::plugin LAUNCHLINT_CLANG_VERSION)
  else()
    set(arg_USE_COMMAND ON)
  endif()

  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "launchlint_enable: there is no target '${target}'")
    endif()
    get_target_property(type ${target} TYPE)
    get_target_property(imported ${target} IMPORTED)
    if(imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
      message(FATAL_ERROR "launchlint_enable: '${target}' compiles nothing; name a target that "
                          "uses it")
    endif()
    get_target_property(enabled ${target} LAUNCHLINT_ENABLED)
    if(enabled)
      message(FATAL_ERROR "launchlint_enable was already called for '${target}'")
    endif()
    set_property(TARGET ${target} PROPERTY LAUNCHLINT_ENABLED ON)

    if(NOT arg_USE_COMMAND AND CMAKE_CUDA_COMPILER_ID STREQUAL "Clang"
       AND CMAKE_CUDA_COMPILER_VERSION MATCHES "^${clang_version}\\.")
      _launchlint_use_plugin(${target} "${arg_OPTIONS}")
    else()
      _launchlint_use_command(${target} "${arg_OPTIONS}" ${arg_WERROR})
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
