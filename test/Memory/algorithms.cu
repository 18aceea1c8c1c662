// Thrust and CUB.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/util_allocator.cuh>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <vector>

struct Lookup {
  const float *table;
  __host__ __device__ float operator()(int i) const { return table[i]; }
};
struct Touch {
  template <class T> __host__ __device__ void operator()(T) const {}
};

void policies(cudaStream_t stream) {
  std::vector<float> host(32);
  float *device = onDevice();
  thrust::for_each(thrust::device, &host[0], &host[32], Touch()); // expected-warning {{'thrust::for_each' reads host memory}}
  thrust::for_each(thrust::cuda::par.on(stream), host.data(), host.data() + 32, Touch()); // expected-warning {{host memory}}
  thrust::for_each(thrust::device, device, device + 32, Touch());
  thrust::for_each(thrust::host, host.begin(), host.end(), Touch());
  thrust::for_each(thrust::seq, host.begin(), host.end(), Touch());
  thrust::for_each(host.begin(), host.end(), Touch());
}

void wrappers() {
  thrust::host_vector<float> host(32);
  thrust::device_vector<float> device = host;
  thrust::device_ptr<float> lying = thrust::device_pointer_cast(onHost());
  thrust::for_each(lying, lying + 32, Touch()); // expected-warning {{host memory}}
  thrust::copy(host.begin(), host.end(), device.begin());
  thrust::copy(device.begin(), device.end(), onHost());
  fill<<<1, 32>>>(thrust::raw_pointer_cast(host.data())); // expected-warning {{host memory}}
  fill<<<1, 32>>>(thrust::raw_pointer_cast(device.data()));
  fill<<<1, 32>>>(thrust::raw_pointer_cast(&device[0]));
  fill<<<1, 32>>>(device.data().get());
  float *dangling = thrust::raw_pointer_cast(thrust::device_vector<float>(32).data());
  fill<<<1, 32>>>(dangling); // expected-warning {{freed memory}}
  float *kept = device.data().get();
  {
    thrust::device_vector<float> other(32);
    other.swap(device);
    device.swap(other);
  }
  fill<<<1, 32>>>(kept);
}

void functorsAndIterators() {
  float *host = onHost(), *device = onDevice();
  thrust::counting_iterator<int> zero(0);
  thrust::for_each(zero, zero + 32, [=] __device__(int i) { host[i] = 0; }); // expected-warning {{captured 'host'}}
  thrust::for_each(zero, zero + 32, [=] __device__(int i) { device[i] = 0; });
  thrust::for_each(thrust::host, zero, zero + 32, Lookup{host});
  auto bad = thrust::make_transform_iterator(zero, Lookup{host});
  auto good = thrust::make_transform_iterator(zero, Lookup{device});
  thrust::for_each_n(thrust::device, bad, 32, Touch()); // expected-warning {{host memory}}
  thrust::for_each_n(thrust::device, good, 32, Touch());
  thrust::for_each_n(thrust::device, thrust::make_zip_iterator(thrust::make_tuple(device, host)), 32, Touch()); // expected-warning {{host memory}}
  thrust::for_each_n(thrust::device, thrust::make_permutation_iterator(host, zero), 32, Touch()); // expected-warning {{host memory}}
}

void reduce() {
  float *in = onDevice(), result;
  void *storage = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(storage, bytes, in, &result, 32);
  cudaMalloc(&storage, bytes);
  cub::DeviceReduce::Sum(storage, bytes, in, onDevice(), 32);
  cub::DeviceReduce::Sum(storage, bytes, in, &result, 32); // expected-warning {{writes host memory through 'd_out'}}
}

void emptyRanges(size_t bytes, int n) {
  cub::DeviceReduce::Sum(onDevice(), bytes, onHost(), onDevice(), 0);
  cub::DeviceReduce::Sum(onDevice(), bytes, onHost(), onDevice(), n); // expected-warning {{reads host memory through 'd_in'}}
  thrust::fill_n(thrust::device, onHost(), 0, 1.0f);
  thrust::fill_n(thrust::device, onHost(), n, 1.0f); // expected-warning {{host memory}}
}

void totalsOfNothing(size_t bytes) {
  cub::DeviceReduce::Sum(onDevice(), bytes, onDevice(), onHost(), 0); // expected-warning {{writes host memory through 'd_out'}}
  cub::DeviceSelect::Unique(onDevice(), bytes, onDevice(), onDevice(), onHost<int>(), 0); // expected-warning {{writes host memory through 'd_num_selected_out'}}
  cub::DeviceSelect::Unique(onDevice(), bytes, onHost(), onHost(), onDevice<int>(), 0);
  cub::DeviceScan::InclusiveSum(onDevice(), bytes, onHost(), onHost(), 0);
}

void aPlaceholderForNoElements(int n) {
  float none, *p = &none;
  if (n > 0)
    p = onDevice(n);
  thrust::counting_iterator<int> zero(0);
  thrust::fill_n(thrust::device, p, n, 1.0f);
  thrust::for_each(thrust::device, p, p + n, Touch());
  thrust::count_if(thrust::device, zero, thrust::counting_iterator<int>(n), Lookup{p});
  thrust::fill_n(thrust::device, p, 4, 1.0f); // expected-warning {{host memory}}
}

void equalEnds(int n) {
  float *p = onDevice(), *host = onHost();
  cudaFree(p);
  thrust::for_each(thrust::device, p, p, Touch());
  thrust::for_each(thrust::device_pointer_cast(p), thrust::device_pointer_cast(p), Touch());
  thrust::for_each(thrust::device, p, p + n, Touch()); // expected-warning {{freed memory}}
  float *other = onDevice();
  thrust::merge(thrust::device, other, other, host, host + 4, onDevice()); // expected-warning {{host memory through 'first2'}}
}

template <class T> T *tableOf(T first, T second) {
  T items[] = {first, second}, *table;
  cudaMalloc(&table, sizeof items);
  cudaMemcpy(table, items, sizeof items, cudaMemcpyHostToDevice);
  return table;
}

void batches(size_t bytes) {
  float *device = onDevice(), *host = onHost(), *none = nullptr;
  cub::DeviceMemcpy::Batched(onDevice(), bytes, tableOf(device, device), tableOf(onDevice(), onDevice()), tableOf(4, 4), 2);
  cub::DeviceMemcpy::Batched(onDevice(), bytes, tableOf(none, device), tableOf(none, onDevice()), tableOf(0, 4), 2);
  cub::DeviceMemcpy::Batched(onDevice(), bytes, tableOf(host, host), tableOf(device, onDevice()), tableOf(4, 4), 2); // expected-warning {{reads host memory}}
  cub::DeviceMemcpy::Batched(onDevice(), bytes, tableOf(device, device), tableOf(onHost(), onHost()), tableOf(4, 4), 2); // expected-warning {{writes host memory}}
}

void batchReplacesPointers(size_t bytes) {
  float **good = tableOf(onDevice(), onDevice()), **stale = tableOf(onHost(), onHost());
  cub::DeviceMemcpy::Batched(onDevice(), bytes, tableOf(good, good), tableOf(tableOf(onDevice(), onDevice()), stale), tableOf(16, 16), 2);
  cub::DeviceMemcpy::Batched(onDevice(), bytes, stale, good, tableOf(4, 4), 2);
}

__global__ void lookUp(const Lookup *all, float *out) { *out = all[blockIdx.x](0); }

void uploads(float *out) {
  std::vector<Lookup> host(4, Lookup{onHost()}), good(4, Lookup{onDevice()});
  thrust::device_vector<Lookup> constructed(host.begin(), host.end()), assigned, copied(4);
  lookUp<<<4, 1>>>(constructed.data().get(), out); // expected-warning {{host memory through 'all->table'}}
  assigned = host;
  lookUp<<<4, 1>>>(assigned.data().get(), out); // expected-warning {{host memory through 'all->table'}}
  assigned = good;
  lookUp<<<4, 1>>>(assigned.data().get(), out);
  thrust::copy(host.begin(), host.end(), copied.begin());
  lookUp<<<4, 1>>>(copied.data().get(), out); // expected-warning {{host memory through 'all->table'}}
  for (int i = 0; i < 4; ++i)
    copied[i] = good[i];
  lookUp<<<4, 1>>>(copied.data().get(), out);
}

void withoutElements() {
  thrust::device_vector<float> none, resized, pushed, reserved;
  resized.resize(32);
  pushed.push_back(1);
  reserved.reserve(32);
  fill<<<1, 1>>>(thrust::raw_pointer_cast(resized.data()));
  fill<<<1, 1>>>(thrust::raw_pointer_cast(pushed.data()));
  fill<<<1, 1>>>(thrust::raw_pointer_cast(reserved.data()));
  copy<<<1, 1>>>(onDevice(), thrust::raw_pointer_cast(none.data()), none.size());
  fill<<<1, 1>>>(thrust::raw_pointer_cast(none.data())); // expected-warning {{through 'p', which is null}}
}

float fromCache(cub::CachingDeviceAllocator &cache) {
  float *d = nullptr;
  cache.DeviceAllocate((void **)&d, 128);
  fill<<<1, 1>>>(d);
  return d[0]; // expected-warning {{host code reads device memory}}
}

struct Shape {
  const float *colour;
};
struct IsLit {
  __host__ __device__ bool operator()(const Shape &s) const { return *s.colour > 0; }
};
void pointersInElements() {
  Shape good = {onDevice()}, bad = {onHost()};
  Shape *lit = upload(&good), *dark = upload(&bad), *out = onDevice<Shape>();
  thrust::copy_if(thrust::device, lit, lit + 1, out, IsLit());
  // The functor sees the stencil alone.
  thrust::copy_if(thrust::device, dark, dark + 1, lit, out, IsLit());
  Shape *again = upload(&bad);
  thrust::count_if(thrust::device, again, again + 1, IsLit()); // expected-warning {{host memory through}}
}
