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

#if __cplusplus >= 201103L

namespace __launchlint {
template <class T> struct Identity { typedef T type; };
template <class A, class B, bool = (__is_arithmetic(A) || __is_enum(A)) &&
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

#endif // __cplusplus >= 201103L

#endif // LAUNCHLINT_NVCC_DIALECT_H
