// The user's code may wait, also where the analysis does not run it.
// RUN: %verify %s
#include "Inputs/common.h"
#include <algorithm>
#include <any>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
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

struct Job {
  int id;
};
bool operator<(Job a, Job b) { return cudaDeviceSynchronize(), a.id < b.id; }
struct Lazy {
  operator int() const { return cudaDeviceSynchronize(); }
};
struct Starter {
  Starter() { cudaDeviceSynchronize(); }
  Starter(const Starter &) : Starter() {}
};

template <class Action> float afterAction(Action action) {
  float *p = managed();
  fill<<<1, 1>>>(p);
  action();
  return *p;
}
float sorts(Job *jobs) { return afterAction([=] { std::sort(jobs, jobs + 2); }); }
float compares(Job a, Job b) { return afterAction([=] { return std::max(a, b); }); }
float seeks(std::map<Job, int> &all, Job job) {
  return afterAction([&] { return all.count(job); });
}
float adds(Lazy *all) {
  return afterAction([=] { return std::accumulate(all, all + 2, 0); });
}
float converts(Lazy *all, int *to) {
  return afterAction([=] { std::copy(all, all + 2, to); });
}
float copies(std::vector<Starter> &all) {
  return afterAction([&] { auto others = all; });
}
float builds() { return afterAction([] { return new Starter[2]; }); }
float buildsMany() { return afterAction([] { Starter all[500]; }); }

float withoutUserCode(int *numbers) {
  float *p = managed();
  std::vector<Job> jobs(2);
  std::vector<float2> points;
  fill<<<1, 1>>>(p);
  std::sort(numbers, numbers + 2);
  points.push_back({1, 2});
  int id = jobs[jobs.size() - 1].id;
  return *p + id; // expected-warning {{reads managed memory that kernel 'fill' may still be writing}}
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
