file(GLOB sources CONFIGURE_DEPENDS launchlint/*.cpp)
add_executable(launchlint ${sources})
launchlint_configure(launchlint)
launchlint_link_program(launchlint launchlintReview launchlintEditor)

file(GLOB sources CONFIGURE_DEPENDS launchlint-clangd/*.cpp)
add_executable(launchlint-clangd ${sources})
launchlint_configure(launchlint-clangd)
launchlint_link_program(launchlint-clangd launchlintProtocol)
add_dependencies(launchlint-clangd launchlint)

# The command finds the headers that it adds to a parse from where it lies.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/launchlint"
     launchlint/include/*.h)
foreach(header IN LISTS headers)
  configure_file("launchlint/${header}" "${PROJECT_BINARY_DIR}/share/launchlint/${header}" COPYONLY)
endforeach()
install(TARGETS launchlint launchlint-clangd RUNTIME DESTINATION bin)
install(DIRECTORY launchlint/include DESTINATION share/launchlint)
