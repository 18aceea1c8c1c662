cmake_minimum_required(VERSION 3.20)
project(launchlint VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(LaunchlintBuild)

add_subdirectory(lib)
foreach(dir plugin tools bench test)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${dir}/CMakeLists.txt")
    add_subdirectory(${dir})
  endif()
endforeach()
