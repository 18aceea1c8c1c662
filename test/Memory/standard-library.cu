// Pointers that pass through the standard library.
// RUN: %verify %s
#include "Inputs/common.h"
#include <algorithm>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

__global__ void letters(const char *s, int *out) { *out = s[0]; }
static void run(float *p) { fill<<<1, 1>>>(p); }
static void repeat(const std::function<void()> &work) {
  for (int i = 0; i < 3; ++i)
    work();
}

void callables() {
  float *host = onHost(), *device = onDevice(), *late = nullptr;
  repeat([&] { fill<<<1, 1>>>(device); });
  repeat([&] { fill<<<1, 1>>>(host); }); // expected-warning {{host memory through 'p'}}
  repeat([&] { late = onDevice(); });
  fill<<<1, 1>>>(late);
  std::bind(run, device)();
  std::bind(run, host)(); // expected-warning {{host memory through 'p'}}
}

void threads() {
  float *late = nullptr;
  std::thread loader([&] { late = onDevice(); });
  loader.join();
  fill<<<1, 1>>>(late);
  std::thread(run, onDevice()).join();
  std::thread(run, onHost()).join(); // expected-warning {{host memory through 'p'}}
}

void futures() {
  fill<<<1, 1>>>(std::async([] { return onHost(); }).get()); // expected-warning {{host memory}}
  auto next = std::async([] { return onDevice(); });
  for (int round = 0; round < 100; ++round) {
    float *batch = next.get();
    if (round < 99)
      next = std::async([] { return onDevice(); });
    fill<<<1, 1>>>(batch);
    cudaFree(batch);
  }
}

void wrappers() {
  std::optional<float *> maybe = onDevice();
  fill<<<1, 1>>>(*maybe);
  maybe = onHost();
  fill<<<1, 1>>>(maybe.value()); // expected-warning {{host memory}}
  std::variant<int, float *> either = onHost();
  fill<<<1, 1>>>(std::get<float *>(either)); // expected-warning {{host memory}}
  either = onDevice();
  fill<<<1, 1>>>(std::get<float *>(either));
  auto [device, host] = std::make_tuple(onDevice(), onHost());
  fill<<<1, 1>>>(device);
  fill<<<1, 1>>>(host); // expected-warning {{host memory}}
}

void views(int *out) {
  std::string text = "abc";
  letters<<<1, 1>>>(std::string_view(text).data(), out); // expected-warning {{host memory}}
  letters<<<1, 1>>>(std::string_view(onDevice<char>(), 3).data(), out);
}

void maps(int n) {
  std::map<std::string, float *> byName;
  byName["weights"] = onHost();
  byName.emplace("grads", onDevice());
  fill<<<1, 1>>>(byName["grads"]);
  fill<<<1, 1>>>(byName.at("weights")); // expected-warning {{host memory}}

  float *a = nullptr, *b = nullptr;
  std::unordered_map<int, float **> slots;
  slots[0] = &a;
  slots[1] = &b;
  for (auto &[key, slot] : slots)
    cudaMalloc(slot, 4);
  copy<<<1, 1>>>(a, b, 1);

  std::map<int, int> counts;
  for (int i = 0; i < n; ++i)
    ++counts[i];
  fill<<<1, 1>>>(onHost()); // expected-warning {{host memory}}
}

struct Tile {
  explicit Tile(bool device) : cells(device ? onDevice() : onHost()) {}
  float *cells;
};

void sequences() {
  std::vector<Tile> tiles;
  tiles.emplace_back(true);
  tiles.emplace_back(false);
  fill<<<1, 1>>>(tiles[0].cells);
  fill<<<1, 1>>>(tiles.back().cells); // expected-warning {{host memory}}
  std::deque<float *> queue;
  queue.push_back(onHost());
  fill<<<1, 1>>>(queue.front()); // expected-warning {{host memory}}
  std::list<float *> buffers = {onDevice(), onDevice()};
  for (float *buffer : buffers)
    fill<<<1, 1>>>(buffer);
  std::vector<float *> hosts = {onHost()};
  std::for_each(hosts.begin(), hosts.end(), run); // expected-warning {{host memory}}
}

void owners() {
  std::shared_ptr<float> kept(onDevice(), cudaFree);
  float *raw = kept.get();
  {
    std::shared_ptr<float> second = kept;
  }
  fill<<<1, 1>>>(raw);
  kept.reset();
  fill<<<1, 1>>>(raw); // expected-warning {{freed memory}}

  auto release = [](float *p) { cudaFree(p); };
  std::unique_ptr<float, decltype(release)> only(onDevice(), release);
  raw = only.get();
  fill<<<1, 1>>>(raw);
  only.reset();
  fill<<<1, 1>>>(raw); // expected-warning {{freed memory}}
  fill<<<1, 1>>>(std::make_shared<float>().get()); // expected-warning {{host memory}}
}

void registries() {
  float *p;
  std::map<int, float **> slots;
  slots[0] = &p;
  for (int round = 0; round < 2; ++round) {
    for (auto &entry : slots)
      cudaMalloc(entry.second, 4);
    fill<<<1, 1>>>(p);
    cudaFree(p);
  }
  std::map<int, float *> kept;
  kept[0] = onDevice();
  kept.insert({0, nullptr});
  fill<<<1, 1>>>(kept[0]);
  std::vector<float *> nulls(2);
  fill<<<1, 1>>>(nulls[1]); // expected-warning {{which is null}}
}

struct Shared : std::enable_shared_from_this<Shared> {
  float *cells = onDevice();
  ~Shared() { cudaFree(cells); }
};

void countedOwners() {
  auto first = std::make_shared<Shared>();
  auto second = first->shared_from_this();
  float *raw = first->cells;
  first.reset();
  fill<<<1, 1>>>(raw);
  std::shared_ptr<float> alone(onDevice(), cudaFree);
  if (raw = alone.get(); alone.use_count() > 1) {
    alone.reset();
    fill<<<1, 1>>>(raw);
  }
}

static Tile wrongTile(false), rightTile(true);
static Tile &lazyTile() {
  static Tile tile(true);
  return tile;
}

int main() {
  fill<<<1, 1>>>(rightTile.cells);
  fill<<<1, 1>>>(lazyTile().cells);
  fill<<<1, 1>>>(wrongTile.cells); // expected-warning {{host memory}}
}

void listedMaps() {
  const std::map<std::string, float *> named = {{"in", onDevice()}, {"out", onHost()}};
  fill<<<1, 1>>>(named.at("in"));
  fill<<<1, 1>>>(named.at("out")); // expected-warning {{host memory through 'p'}}
}

void largerOfTwo() {
  float *grown = nullptr, *stuck = nullptr;
  int capacity = 0;
  if (std::min(capacity, 32) < 32)
    grown = onDevice();
  if (std::clamp(std::max(capacity, 32), 1, 64) < 32)
    stuck = onDevice();
  fill<<<1, 1>>>(grown);
  fill<<<1, 1>>>(stuck); // expected-warning {{through 'p', which is null}}
}

void throughText() {
  void *p = nullptr;
  std::stringstream text;
  text << (void *)onDevice();
  text >> p;
  fill<<<1, 32>>>((float *)p);
}
