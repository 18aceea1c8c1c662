//===- nvcc_dialect.h - What nvcc declares and Clang does not -------------===//
//
// This is included before every file that is written for nvcc. It is only ever
// parsed: a body shows the analysis which memory a function reads and writes.
// Most functions are templates, so that those of a newer Clang, or of the
// project, are preferred to them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_NVCC_DIALECT_H
#define LAUNCHLINT_NVCC_DIALECT_H

#pragma clang system_header

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Clang leaves it empty, and code tests its value.
#undef __CUDACC__
#define __CUDACC__ 1

// An editor would warn of each use.
#if !__has_attribute(grid_constant)
#undef __grid_constant__
#define __grid_constant__
#endif

// Cooperative groups offer clusters to nvcc, and to a compiler that says this.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

#if __cplusplus >= 201103L

namespace __launchlint {
template <class T> struct Identity {
  typedef T type;
};
template <class A, class B,
          bool = (__is_arithmetic(A) || __is_enum(A)) &&
                 (__is_arithmetic(B) || __is_enum(B))>
struct Common {};
template <class A, class B> struct Common<A, B, true> {
  typedef decltype(A() + B()) type;
};
} // namespace __launchlint

#define __LAUNCHLINT_CHOICE(Name, Operator)                                    \
  template <class A, class B>                                                  \
  __host__ typename __launchlint::Common<A, B>::type Name(A a, B b) {          \
    return a Operator b ? a : b;                                               \
  }
__LAUNCHLINT_CHOICE(min, <)
__LAUNCHLINT_CHOICE(umin, <)
__LAUNCHLINT_CHOICE(llmin, <)
__LAUNCHLINT_CHOICE(ullmin, <)
__LAUNCHLINT_CHOICE(max, >)
__LAUNCHLINT_CHOICE(umax, >)
__LAUNCHLINT_CHOICE(llmax, >)
__LAUNCHLINT_CHOICE(ullmax, >)
#undef __LAUNCHLINT_CHOICE

#define __LAUNCHLINT_LOAD(Name)                                                \
  template <class T> __device__ __forceinline__ T Name(const T *address) {     \
    return *address;                                                           \
  }
__LAUNCHLINT_LOAD(__ldca)
__LAUNCHLINT_LOAD(__ldcg)
__LAUNCHLINT_LOAD(__ldcs)
__LAUNCHLINT_LOAD(__ldcv)
__LAUNCHLINT_LOAD(__ldlu)
#undef __LAUNCHLINT_LOAD

#define __LAUNCHLINT_STORE(Name)                                               \
  template <class T>                                                           \
  __device__ __forceinline__ void Name(                                        \
      T *address, typename __launchlint::Identity<T>::type value) {            \
    *address = value;                                                          \
  }
__LAUNCHLINT_STORE(__stcg)
__LAUNCHLINT_STORE(__stcs)
__LAUNCHLINT_STORE(__stwb)
__LAUNCHLINT_STORE(__stwt)
#undef __LAUNCHLINT_STORE

#define __LAUNCHLINT_PAIRS(Rounding)                                           \
  template <class = void>                                                      \
  __device__ float2 __fadd2_##Rounding(float2, float2);                        \
  template <class = void>                                                      \
  __device__ float2 __fmul2_##Rounding(float2, float2);                        \
  template <class = void>                                                      \
  __device__ float2 __ffma2_##Rounding(float2, float2, float2);
__LAUNCHLINT_PAIRS(rd)
__LAUNCHLINT_PAIRS(rn)
__LAUNCHLINT_PAIRS(ru)
__LAUNCHLINT_PAIRS(rz)
#undef __LAUNCHLINT_PAIRS

template <class = void> __device__ float __tanhf(float);
template <class = void> __device__ void __assume(bool) {}
template <class = void> __host__ void sincos(float x, float *s, float *c) {
  sincosf(x, s, c);
}

// Atomic operations on 16 bytes.
#define __LAUNCHLINT_WIDE(Scope)                                               \
  template <class T, char (*)[sizeof(T) == 16] = nullptr>                      \
  __device__ __forceinline__ T atomicExch##Scope(T *address, T value) {        \
    T old = *address;                                                          \
    *address = value;                                                          \
    return old;                                                                \
  }                                                                            \
  template <class T, char (*)[sizeof(T) == 16] = nullptr>                      \
  __device__ __forceinline__ T atomicCAS##Scope(T *address, T, T value) {      \
    return atomicExch##Scope(address, value);                                  \
  }
__LAUNCHLINT_WIDE()
__LAUNCHLINT_WIDE(_block)
__LAUNCHLINT_WIDE(_system)
#undef __LAUNCHLINT_WIDE

// nvcc's atomic builtins are GCC's, with a scope.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __LAUNCHLINT_ATOMIC(Name)                                              \
  template <class T, class... Rest>                                            \
  __device__ __forceinline__ T __nv_atomic_##Name(T *address, Rest...) {       \
    return *address;                                                           \
  }
#define __LAUNCHLINT_UPDATE(Name)                                              \
  __LAUNCHLINT_ATOMIC(Name) __LAUNCHLINT_ATOMIC(fetch_##Name)
__LAUNCHLINT_UPDATE(add)
__LAUNCHLINT_UPDATE(sub)
__LAUNCHLINT_UPDATE(and)
__LAUNCHLINT_UPDATE(or)
__LAUNCHLINT_UPDATE(xor)
__LAUNCHLINT_UPDATE(min)
__LAUNCHLINT_UPDATE(max)
__LAUNCHLINT_ATOMIC(load)
__LAUNCHLINT_ATOMIC(load_n)
__LAUNCHLINT_ATOMIC(store)
__LAUNCHLINT_ATOMIC(store_n)
__LAUNCHLINT_ATOMIC(exchange)
__LAUNCHLINT_ATOMIC(exchange_n)
#undef __LAUNCHLINT_UPDATE
#undef __LAUNCHLINT_ATOMIC
template <class... Ts> __device__ bool __nv_atomic_compare_exchange(Ts...);
template <class... Ts> __device__ bool __nv_atomic_compare_exchange_n(Ts...);
template <class... Ts> __device__ void __nv_atomic_thread_fence(Ts...) {}

// To Clang, a __device__ lambda is a lambda like any other. The answer depends
// on the type, as it may stand in an enable_if.
template <class> struct __launchlint_never {
  static const bool value = false;
};
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  __launchlint_never<__VA_ARGS__>::value
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  __launchlint_never<__VA_ARGS__>::value
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  __launchlint_never<__VA_ARGS__>::value

// An older Clang leaves out the functions on surfaces, and has no handler for
// them.
#if !defined(__SURFACE_INDIRECT_FUNCTIONS_H__) &&                              \
    __has_include(<surface_indirect_functions.h>)
template <class T, class... Ts>
__device__ void __launchlint_surface(T *, Ts...);
#pragma push_macro("__nv_tex_surf_handler")
#undef __nv_tex_surf_handler
#define __nv_tex_surf_handler(operation, ...) __launchlint_surface(__VA_ARGS__)
#include <surface_indirect_functions.h>
#pragma pop_macro("__nv_tex_surf_handler")
#endif

#endif // __cplusplus >= 201103L

#endif // LAUNCHLINT_NVCC_DIALECT_H
