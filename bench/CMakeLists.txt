add_executable(launchlint-mutate Mutate.cpp)
launchlint_configure(launchlint-mutate)
target_link_libraries(launchlint-mutate PRIVATE launchlintProject clang-cpp LLVM ${CMAKE_DL_LIBS})
