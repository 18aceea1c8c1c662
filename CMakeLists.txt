cmake_minimum_required(VERSION 3.20)
project(launchlint VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks what crosses from host to device at a CUDA kernel launch")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(LaunchlintFindLLVM)
include(LaunchlintBuild)

add_subdirectory(lib)
foreach(dir plugin tools bench test)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${dir}/CMakeLists.txt")
    add_subdirectory(${dir})
  endif()
endforeach()
