// A stand-in for Kokkos: the names that the models use, and no behaviour.
#pragma once
#include <string>
#include <type_traits>
#define KOKKOS_LAMBDA [=] __host__ __device__
#define KOKKOS_CLASS_LAMBDA [ =, *this ] __host__ __device__
#define KOKKOS_INLINE_FUNCTION __host__ __device__ inline

namespace Kokkos {
struct HostSpace {};
struct CudaSpace {};
struct CudaUVMSpace {};
void fence();
struct CudaHostPinnedSpace {};
struct Serial {};
struct Cuda {};
using DefaultExecutionSpace = Cuda;
using DefaultHostExecutionSpace = Serial;
template <class A, class B> struct pair { A first; B second; };

template <class Data, class Space = CudaSpace> struct View {
  using value_type = std::remove_pointer_t<Data>;
  using memory_space = Space;
  View();
  View(const std::string &label, size_t);
  View(value_type *, size_t);
  __host__ __device__ View(const View &);
  __host__ __device__ value_type &operator()(int) const;
  __host__ __device__ size_t extent(int) const;
  __host__ __device__ value_type *data() const;
  void *words[3];
};
template <class D, class S> View<D, HostSpace> create_mirror_view(const View<D, S> &);
template <class V, class R> V subview(const V &, R);
template <class To, class From> void deep_copy(const To &, const From &);

template <class Data> struct DualView {
  View<Data> d_view;
  View<Data, HostSpace> h_view;
  View<Data> view_device() const { return d_view; }
  View<Data, HostSpace> view_host() const { return h_view; }
};

template <class Space = Cuda, class Tag = void> struct RangePolicy {
  using execution_space = Space;
  using work_tag = Tag;
  RangePolicy(int, int);
};
template <int> struct Rank {};
template <class> struct MDRangePolicy {
  using execution_space = Cuda;
  MDRangePolicy(const int (&)[2], const int (&)[2]);
};
namespace Impl {
struct CudaTeamMember { __host__ __device__ int league_rank() const; int rank; };
struct TeamThreadRangeBoundariesStruct { int end; };
}
template <class Space = Cuda> struct TeamPolicy {
  using execution_space = Space;
  using member_type = Impl::CudaTeamMember;
  TeamPolicy(int, int);
};
KOKKOS_INLINE_FUNCTION Impl::TeamThreadRangeBoundariesStruct
TeamThreadRange(const Impl::CudaTeamMember &, int n) { return {n}; }

template <class P, class F> void parallel_for(const std::string &, const P &, const F &) {}
template <class P, class F> __host__ __device__ void parallel_for(const P &, const F &) {}
template <class P, class F, class R> void parallel_reduce(const std::string &, const P &, const F &, R &&) {}
template <class P, class F> void parallel_scan(const std::string &, const P &, const F &) {}
}
