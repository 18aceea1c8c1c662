// A stand-in for RAJA: the names that the models use, and no behaviour.
#pragma once
#define RAJA_DEVICE __device__

namespace camp {
template <class...> struct list {};
}
namespace RAJA {
struct seq_exec {};
struct cuda_thread_x_loop {};
struct cuda_reduce {};
namespace policy::cuda {
template <int> struct cuda_exec_explicit {};
}
template <int N> using cuda_exec = policy::cuda::cuda_exec_explicit<N>;
namespace statement {
template <int> struct Lambda {};
template <int, class...> struct For {};
template <class...> struct CudaKernelExt {};
template <class... S> using CudaKernel = CudaKernelExt<S...>;
}
template <class... S> using KernelPolicy = camp::list<S...>;
struct RangeSegment { RangeSegment(int, int); };
template <class T> T make_tuple(T one) { return one; }
template <class T> struct Span { T *first, *last; };
template <class T> Span<T> make_span(T *p, int n) { return {p, p + n}; }
template <int> using Layout = int;
template <class T, class L> struct View {
  View(T *p, int) : data(p) {}
  __device__ T &operator()(int i) const { return data[i]; }
  T *data;
};
template <class, class T> struct ReduceSum {
  explicit ReduceSum(T);
  __host__ __device__ ReduceSum(const ReduceSum &other) : parent(&other) {}
  __device__ const ReduceSum &operator+=(T) const { return *parent->parent; }
  const ReduceSum *parent;
};
namespace resources {
struct Host {
  template <class T> T *allocate(size_t n) { return (T *)malloc(n * sizeof(T)); }
};
struct Cuda {
  template <class T> T *allocate(size_t n) { T *p; cudaMalloc(&p, n * sizeof(T)); return p; }
};
}

template <class Policy, class... A> void forall(A &&...) {}
template <class Policy, class... A> void kernel(A &&...) {}
template <class Policy, class... A> void sort(A &&...) {}
template <class Policy, class... A> void inclusive_scan_inplace(A &&...) {}
}
