# How launchlint's own targets are compiled.

option(LAUNCHLINT_WERROR "Treat compiler warnings as errors" OFF)
option(LAUNCHLINT_ASSERTIONS "Keep launchlint's assertions in an optimised build" OFF)
option(LAUNCHLINT_CCACHE "Compile through ccache where it is installed" ON)
option(LAUNCHLINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(launchlint_is_top_level)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  else()
    add_compile_options(-O2 -DNDEBUG)
  endif()
endif()
# -O3 costs build time and gains nothing on code that chases pointers.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(LAUNCHLINT_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${launchlint_is_top_level})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(LAUNCHLINT_CCACHE_PROGRAM ccache)
if(LAUNCHLINT_CCACHE AND LAUNCHLINT_CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # These let ccache work with a precompiled header, and across checkouts.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env
      "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      "${LAUNCHLINT_CCACHE_PROGRAM}")
endif()

if(LAUNCHLINT_SANITIZE)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "LAUNCHLINT_SANITIZE needs Clang as the C++ compiler")
  endif()
  # The hosts of the plugins are not instrumented, so the runtime is a shared
  # library that the tests preload. The coverage is for the fuzzer.
  foreach(name "libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so" libclang_rt.asan.so)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${name}
                    OUTPUT_VARIABLE LAUNCHLINT_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(EXISTS "${LAUNCHLINT_SANITIZER_RUNTIME}")
      break()
    endif()
  endforeach()
  get_filename_component(runtime_folder "${LAUNCHLINT_SANITIZER_RUNTIME}" DIRECTORY)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -gline-tables-only -UNDEBUG)
  add_link_options(-fsanitize=address,undefined -shared-libasan "LINKER:-rpath,${runtime_folder}")
endif()

configure_file("${CMAKE_CURRENT_LIST_DIR}/BuildInfo.h.in"
               "${PROJECT_BINARY_DIR}/include/Support/BuildInfo.h")

# Gives a target the project's include paths, warnings and precompiled header.
# A program also links clang-cpp and LLVM; a plugin takes them from its host.
# NO_LLVM is for a target that includes none of their headers.
function(launchlint_configure target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/lib"
                             "${PROJECT_BINARY_DIR}/include")
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         -fno-exceptions -ffunction-sections -fdata-sections $<$<BOOL:${LAUNCHLINT_WERROR}>:-Werror>)
  # g++ sees a null pointer in Clang's lazy pointers, wherever they are inlined.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${target} PRIVATE -fno-rtti)
  endif()
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS OR "NO_LLVM" IN_LIST ARGN)
    return()
  endif()
  # One precompiled header serves libraries, plugins and programs only if they
  # agree on their flags.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
  target_compile_options(${target} PRIVATE -fPIC
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  if(NOT target STREQUAL "launchlintPrecompiled")
    target_precompile_headers(${target} REUSE_FROM launchlintPrecompiled)
  endif()
endfunction()

if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/Precompiled.cpp" CONTENT "")
  add_library(launchlintPrecompiled STATIC "${PROJECT_BINARY_DIR}/Precompiled.cpp")
  launchlint_configure(launchlintPrecompiled)
  target_precompile_headers(launchlintPrecompiled PRIVATE "${CMAKE_CURRENT_LIST_DIR}/Precompiled.h")
endif()

function(launchlint_link_program target)
  if(LAUNCHLINT_STANDALONE)
    target_link_libraries(${target} PRIVATE ${ARGN} launchlintStaticLLVM)
    return()
  endif()
  # The libraries that those named need come after Clang's on the linker's line, and
  # Debian's and Ubuntu's g++ would by then have dropped those as unused.
  target_link_libraries(${target} PRIVATE ${ARGN} clang-cpp LLVM ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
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
