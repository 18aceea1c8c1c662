set(LAUNCHLINT_TEST_CUDA "" CACHE PATH "The CUDA Toolkit for the tests; empty to look for one")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
# Keeps this project's own checks from the files that tests give to clangd.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/.clang-tidy" "Checks: '-*'\n")
# clangd would otherwise index the standard library each time it starts.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/.clangd" "Index:\n  StandardLibrary: No\n")

# A folder of tests that needs a program of its own has a CMakeLists.txt.
file(GLOB lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
