# Finds the LLVM and Clang that launchlint is built against, and that it can be
# loaded into. LAUNCHLINT_LLVM_ROOT chooses one; otherwise the newest wins.

set(LAUNCHLINT_LLVM_ROOT "" CACHE PATH "The LLVM installation to build against")
set(supported_versions 22 21 20 19)

set(candidates "${LAUNCHLINT_LLVM_ROOT}")
if(NOT LAUNCHLINT_LLVM_ROOT)
  set(candidates ${CMAKE_PREFIX_PATH})
  set(data_home "$ENV{XDG_DATA_HOME}")
  if(NOT data_home)
    set(data_home "$ENV{HOME}/.local/share")
  endif()
  foreach(version IN LISTS supported_versions)
    list(APPEND candidates "/usr/lib/llvm-${version}" "/usr/lib64/llvm${version}"
         "${data_home}/launchlint/llvm-${version}")
  endforeach()
  list(APPEND candidates $ENV{CONDA_PREFIX} /usr/local /usr)
endif()

# Clang's own package file fails when any tool that it exports is not installed,
# so only LLVM's is used, and Clang is looked for beside it.
foreach(root IN LISTS candidates)
  if(EXISTS "${root}/include/clang/AST/ASTContext.h")
    find_package(LLVM CONFIG QUIET PATHS "${root}" NO_DEFAULT_PATH)
    if(LLVM_FOUND)
      break()
    endif()
  endif()
endforeach()
if(LLVM_FOUND)
  find_library(LAUNCHLINT_CLANG_LIBRARY clang-cpp PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)
endif()
if(NOT LLVM_FOUND OR NOT LAUNCHLINT_CLANG_LIBRARY OR NOT TARGET LLVM
   OR NOT LLVM_VERSION_MAJOR IN_LIST supported_versions)
  message(FATAL_ERROR
    "launchlint needs LLVM and Clang 19 to 22, with their headers and shared libraries. "
    "Run scripts/setup to install them, or name them with -DLAUNCHLINT_LLVM_ROOT=DIR.")
endif()
message(STATUS "launchlint: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

if(NOT TARGET clang-cpp)
  add_library(clang-cpp SHARED IMPORTED)
  set_target_properties(clang-cpp PROPERTIES IMPORTED_LOCATION "${LAUNCHLINT_CLANG_LIBRARY}")
endif()
