// A destructor may wait, also where the analysis does not run it.
// RUN: %verify %s
#include "Inputs/common.h"
#include <any>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

static float *managed() {
  float *p;
  cudaMallocManaged(&p, 256);
  return p;
}
struct Waiter {
  int id = 0;
  ~Waiter() { cudaDeviceSynchronize(); }
};
struct Release {
  void operator()(float *p) const { cudaFree(p); }
};
using Buffer = std::unique_ptr<float, Release>;
using BufferWithFunction = std::unique_ptr<void, cudaError_t (*)(void *)>;
struct Pair {
  Waiter both[2];
};
struct Diamond : virtual Waiter {};

template <class T> float afterScope() {
  float *p = managed();
  {
    T object{};
    fill<<<1, 1>>>(p);
  }
  return *p;
}
template float afterScope<std::array<Waiter, 2>>();
template float afterScope<Pair>();
template float afterScope<Diamond>();

template <class T, class Change> float after(T first, Change change) {
  float *p = managed();
  std::vector<T> all;
  all.push_back(std::move(first));
  fill<<<1, 1>>>(p);
  change(all);
  return *p;
}
template <class T> float afterOwner(T first) {
  return after(std::move(first), [](auto &all) { auto last = std::move(all); });
}
float deleter() { return afterOwner(Buffer(onDevice())); }
float deletingFunction() {
  return afterOwner(BufferWithFunction(onDevice(), cudaFree));
}
float sharedDeleter() {
  return afterOwner(std::shared_ptr<float>(onDevice(), cudaFree));
}
float captured() {
  return afterOwner(std::function<void()>([waiter = Waiter()] {}));
}
float erased() { return afterOwner(std::any(Waiter())); }

template <class Change> float afterChange(Change change) {
  return after(Buffer(onDevice()), change);
}
float clear() { return afterChange([](auto &all) { all.clear(); }); }
float erase() { return afterChange([](auto &all) { all.erase(all.begin()); }); }
float pop() { return afterChange([](auto &all) { all.pop_back(); }); }
float shrink() { return afterChange([](auto &all) { all.resize(0); }); }
float replace() {
  return afterChange([](auto &all) { all = std::vector<Buffer>(); });
}

float inMap() {
  float *p = managed();
  std::map<int, Buffer> all;
  all.emplace(1, Buffer(onDevice()));
  fill<<<1, 1>>>(p);
  all.erase(1);
  return *p;
}

float sharedReset() {
  float *p = managed();
  std::shared_ptr<float> owner(onDevice(), cudaFree);
  fill<<<1, 1>>>(p);
  owner.reset();
  return *p;
}

float boundToReference() {
  float *p = managed();
  {
    const auto &guard = Waiter();
    fill<<<1, 1>>>(p);
  }
  return *p;
}

float inBranch(bool wanted) {
  float *p = managed();
  fill<<<1, 1>>>(p);
  int id = wanted ? Waiter().id : Waiter().id + 1;
  return *p + id;
}

static void take(Waiter) {}
float asArgument() {
  float *p = managed();
  fill<<<1, 1>>>(p);
  take(Waiter());
  return *p;
}

float unnamed() {
  float *p = managed();
  fill<<<1, 1>>>(p);
  Waiter();
  return *p;
}

template <class T> struct Pool {
  using value_type = T;
  T *allocate(size_t count);
  void deallocate(T *p, size_t) { cudaFree(p); }
};
template float afterScope<std::vector<int, Pool<int>>>();

struct Gpu {
  void lock() {}
  void unlock() { cudaDeviceSynchronize(); }
};
float locks(Gpu &gpu) {
  float *p = managed();
  {
    std::lock_guard<Gpu> guard(gpu);
    fill<<<1, 1>>>(p);
  }
  float first = *p;
  std::unique_lock<Gpu> lock(gpu);
  fill<<<1, 1>>>(p);
  lock.unlock();
  return first + *p;
}

float anyReset() {
  float *p = managed();
  std::any held = Waiter();
  fill<<<1, 1>>>(p);
  held.reset();
  return *p;
}

// The standard library's own destructors do not wait.
float standardOnly() {
  float *p = managed();
  {
    std::array<std::string, 2> names;
    std::vector<std::unique_ptr<float[]>> buffers(2);
    const auto &name = std::string("x");
    std::mutex mutex;
    std::lock_guard<std::mutex> guard(mutex);
    fill<<<1, 1>>>(p);
    buffers.pop_back();
  }
  return *p; // expected-warning {{reads managed memory that kernel 'fill' may still be writing}}
}

float beforeTheEnd() {
  float *p = managed();
  const auto &guard = Waiter();
  std::vector<Buffer> all(2);
  fill<<<1, 1>>>(p);
  size_t count = all.size();
  return *p + count; // expected-warning {{reads managed memory that kernel 'fill' may still be writing}}
}
