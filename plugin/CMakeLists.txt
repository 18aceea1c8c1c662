add_library(launchlintPass STATIC PassLint.cpp PassTarget.cpp)
launchlint_configure(launchlintPass)
target_link_libraries(launchlintPass INTERFACE launchlintChecks)

# lib/launchlint/<name>.so takes Clang's and LLVM's symbols from its host.
function(launchlint_hosted_library name)
  set(target launchlint-in-${name})
  set(map "${CMAKE_CURRENT_SOURCE_DIR}/local-symbols.map")
  add_library(${target} MODULE ${ARGN})
  launchlint_configure(${target})
  target_link_libraries(${target} PRIVATE launchlintPass)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${map}" LINKER:--gc-sections)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} LINK_DEPENDS "${map}"
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/launchlint")
  install(TARGETS ${target} DESTINATION lib/launchlint COMPONENT launchlint)
endfunction()

# lib/<file>.so checks its host's version, then loads lib/launchlint/<name>.so.
function(launchlint_loader target file name)
  add_library(${target} MODULE Loader.cpp)
  launchlint_configure(${target} NO_LLVM)
  target_compile_definitions(${target} PRIVATE "LAUNCHLINT_LIBRARY=\"launchlint/${name}.so\"")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} CXX_COMPILER_LAUNCHER "")
  add_dependencies(${target} launchlint-in-${name})
  install(TARGETS ${target} DESTINATION lib COMPONENT launchlint)
endfunction()

launchlint_hosted_library(clang ClangPlugin.cpp)
launchlint_loader(launchlint-plugin launchlint clang)

find_file(LAUNCHLINT_TIDY_HEADER clang-tidy/ClangTidyCheck.h PATHS ${LLVM_INCLUDE_DIRS}
          NO_DEFAULT_PATH)
if(LAUNCHLINT_TIDY_HEADER)
  launchlint_hosted_library(clang-tidy TidyModule.cpp)
  launchlint_loader(launchlint-tidy launchlint-tidy clang-tidy)
else()
  message(STATUS "launchlint: this LLVM lacks clang-tidy's headers, so its module is not built")
endif()
