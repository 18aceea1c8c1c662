cmake_minimum_required(VERSION 3.20)
project(launchlint VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks what crosses from host to device at a CUDA kernel launch")

# Inside another project, only what that project uses is built, and nothing installed.
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" launchlint_is_top_level)
if(NOT launchlint_is_top_level)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL TRUE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(LaunchlintFindLLVM)
include(LaunchlintStandalone)
include(LaunchlintBuild)

add_subdirectory(lib)
if(NOT LAUNCHLINT_STANDALONE)
  add_subdirectory(plugin)
endif()
add_subdirectory(tools)
include(LaunchlintPackage)
if(launchlint_is_top_level AND NOT LAUNCHLINT_STANDALONE)
  add_subdirectory(bench)
  add_subdirectory(test)
  add_subdirectory(unittests)
endif()
