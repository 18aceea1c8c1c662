# Finds LLVM and defines how launchlint's own targets are compiled.

find_package(Clang REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/clang)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

option(LAUNCHLINT_WERROR "Treat compiler warnings as errors" OFF)

# Gives a target the project's include paths and warnings.
function(launchlint_configure target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         -fno-exceptions $<$<BOOL:${LAUNCHLINT_WERROR}>:-Werror>)
endfunction()

# Makes the sources of lib/<folder> a library that may use the folders named after it.
function(launchlint_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lib/${folder}/*.cpp")
  if(NOT sources)
    add_library(launchlint${folder} INTERFACE)
  else()
    add_library(launchlint${folder} STATIC ${sources})
    launchlint_configure(launchlint${folder})
  endif()
  list(TRANSFORM ARGN PREPEND launchlint)
  target_link_libraries(launchlint${folder} INTERFACE ${ARGN})
endfunction()
