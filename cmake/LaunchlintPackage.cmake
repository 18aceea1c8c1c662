# What other projects use: the CMake package, and the archives of CPack. The
# build tree has the layout of an installed one, so find_package works on both.

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/launchlint)
configure_file(cmake/launchlintConfig.cmake.in "${package_dir}/launchlintConfig.cmake" @ONLY)
configure_file(cmake/LaunchlintEnable.cmake "${package_dir}/" COPYONLY)
configure_file(cmake/LaunchlintRun.cmake "${package_dir}/" COPYONLY)
write_basic_package_version_file(
  "${PROJECT_BINARY_DIR}/${package_dir}/launchlintConfigVersion.cmake"
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY "${PROJECT_BINARY_DIR}/${package_dir}" DESTINATION lib/cmake)
install(DIRECTORY docs DESTINATION share/doc/launchlint OPTIONAL)
install(FILES README.md DESTINATION share/doc/launchlint OPTIONAL)

if(NOT launchlint_is_top_level)
  add_executable(launchlint::launchlint ALIAS launchlint)
  if(TARGET launchlint-plugin)
    add_library(launchlint::plugin ALIAS launchlint-plugin)
    set_property(TARGET launchlint-plugin PROPERTY LAUNCHLINT_CLANG_VERSION ${LLVM_VERSION_MAJOR})
  endif()
  include(LaunchlintEnable)
  return()
endif()

install(PROGRAMS integrations/launchlint-pre-commit DESTINATION bin)
# scripts/release makes the archives of that build.
if(LAUNCHLINT_STANDALONE)
  return()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME
    "launchlint-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The launchlint project")
set(CPACK_PACKAGE_DESCRIPTION
    "A Clang plugin, a command, a clang-tidy module and a proxy for clangd for CUDA C++.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(v ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libc6, libstdc++6, libllvm${v}, libclang-cpp${v}, libclang-common-${v}-dev, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-${v}, clangd-${v}, clang-tidy-${v}")
include(CPack)
