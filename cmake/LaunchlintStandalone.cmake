# The build for a release: programs that hold LLVM and the C++ library, and so
# need only the C library, with Clang's headers installed beside them.

option(LAUNCHLINT_STANDALONE "Build only the programs, with LLVM linked into them" OFF)
set(LAUNCHLINT_LLVM_BINDIR "${LLVM_TOOLS_BINARY_DIR}")
if(NOT LAUNCHLINT_STANDALONE)
  return()
endif()
# The machine that runs a release has no such folder.
set(LAUNCHLINT_LLVM_BINDIR "")

# LLVM's exported targets lead to its shared library, so the archives are named
# directly. The linker takes from them only what is used.
file(GLOB archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a" "${LLVM_LIBRARY_DIR}/libLLVM*.a")
set(clang_headers "clang/${LLVM_VERSION_MAJOR}/include")
foreach(needed libclangFrontend.a libLLVMSupport.a "${clang_headers}")
  if(NOT EXISTS "${LLVM_LIBRARY_DIR}/${needed}")
    message(FATAL_ERROR "LAUNCHLINT_STANDALONE needs ${needed}, which ${LLVM_LIBRARY_DIR} lacks")
  endif()
endforeach()
find_library(LAUNCHLINT_STATIC_ZLIB libz.a HINTS "${LLVM_LIBRARY_DIR}" REQUIRED)
find_library(LAUNCHLINT_STATIC_ZSTD libzstd.a HINTS "${LLVM_LIBRARY_DIR}" REQUIRED)

add_library(launchlintStaticLLVM INTERFACE)
target_link_libraries(launchlintStaticLLVM INTERFACE ${archives}
  "${LAUNCHLINT_STATIC_ZLIB}" "${LAUNCHLINT_STATIC_ZSTD}" -pthread rt ${CMAKE_DL_LIBS})
# lld does not mind in which order the archives come.
target_link_options(launchlintStaticLLVM INTERFACE
  -fuse-ld=lld -static-libstdc++ -static-libgcc LINKER:--gc-sections)
set(CMAKE_SKIP_RPATH ON)

# omp.h is a link into another package, and launchlint has a fallback for it.
install(DIRECTORY "${LLVM_LIBRARY_DIR}/${clang_headers}/" DESTINATION "lib/${clang_headers}"
        REGEX "/omp[^/]*\\.h$" EXCLUDE)
