//===- __clang_cuda_texture_intrinsics.h - Stands in for Clang's ----------===//
//
// Clang's header for textures is a fifth of the runtime's parse, and clangd
// loads its 700 functions again at each edit. All that its handler does is to
// fetch a texel into its second argument, or to store that. No code can be
// generated with this one.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CLANG_CUDA_TEXTURE_INTRINSICS_H
#define LAUNCHLINT_CLANG_CUDA_TEXTURE_INTRINSICS_H

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
template <class T, class... Ts> __device__ void __launchlint_texel(T *, Ts...);
#define __nv_tex_surf_handler(operation, ...) __launchlint_texel(__VA_ARGS__)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif // LAUNCHLINT_CLANG_CUDA_TEXTURE_INTRINSICS_H
