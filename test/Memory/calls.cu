// Pointers through calls, classes and code that is out of sight.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

static void hostByAddress(float **p) { *p = onHost(); }
static void deviceByReference(float *&p) { cudaMalloc(&p, 128); }
static std::pair<float *, float *> both() { return {onHost(), onDevice()}; }
static std::tuple<int, float *> numbered() { return {1, onHost()}; }
static void launch(float *p) { fill<<<1, 32>>>(p); }
static int depth(int n, float *p) { return n ? depth(n - 1, p) : (launch(p), 0); }

void results() {
  float *p;
  hostByAddress(&p);
  launch(p); // expected-warning {{host memory}}
  deviceByReference(p);
  launch(p);
  auto [host, device] = both();
  launch(host); // expected-warning {{host memory}}
  launch(device);
  launch(std::get<1>(numbered())); // expected-warning {{host memory}}
  std::tie(p, std::ignore) = both();
  launch(p); // expected-warning {{host memory}}
  std::optional<float *> maybe = onHost();
  launch(*maybe); // expected-warning {{host memory}}
  depth(1, onHost()); // expected-warning {{host memory}}
}

float *fromElsewhere();
void prepare(float *);
void inspect(const float *);
void replace(float **);
void remember(float **);
void update();

void outOfSight() {
  launch(fromElsewhere());
  float *p = onHost();
  inspect(p);
  memset(p, 0, 128);
  fread(p, 4, 32, stdin);
  launch(p); // expected-warning {{host memory}}
  prepare(p);
  launch(p);
  p = onHost();
  replace(&p);
  launch(p);
  remember(&p);
  p = nullptr;
  update();
  launch(p);
}

void throughStandardFunction() {
  float *p = nullptr;
  std::function<void()> allocate = [&] { cudaMalloc(&p, 128); };
  p = nullptr;
  allocate();
  launch(p);
}

void throughStandardAlgorithm() {
  std::vector<float> v(32);
  std::generate(v.begin(), v.end(), [] { return 1.f; });
  launch(v.data()); // expected-warning {{host memory}}
}

void throughLambda() {
  float *p = nullptr;
  auto allocate = [&](bool host) { p = host ? onHost() : onDevice(); };
  allocate(false);
  launch(p);
  allocate(true);
  launch(p); // expected-warning {{host memory}}
  std::function<void()> later = [] { launch(onHost()); }; // expected-warning {{host memory}}
}

float *shared;
static void setUp() { shared = onHost(); }
void throughGlobal() {
  setUp();
  fill<<<1, 32>>>(shared); // expected-warning {{host memory}}
  update();
  fill<<<1, 32>>>(shared);
}

class Mirrored {
  float *host = onHost();
  float *device;
  std::vector<int> notes;

public:
  Mirrored() { cudaMalloc(&device, 128); }
  Mirrored(Mirrored &&other) : host(other.host), device(other.device) { other.device = nullptr; }
  ~Mirrored() { cudaFree(device); }
  void note() { notes.insert(notes.begin(), 1); }
  float *cpu() { return host; }
  float *gpu() { return device; }
  operator float *() { return host; }
};
static Mirrored named() {
  Mirrored result;
  return result;
}

void accessors() {
  Mirrored m;
  m.note();
  launch(m.gpu());
  launch(m.cpu()); // expected-warning {{host memory}}
  launch(m); // expected-warning {{host memory}}
  Mirrored returned = named();
  launch(returned.gpu());
  launch(Mirrored().gpu());
  float *dangling = Mirrored().gpu();
  launch(dangling); // expected-warning {{freed memory}}
  const Mirrored &extended = Mirrored();
  launch(const_cast<Mirrored &>(extended).gpu());
  float *kept;
  {
    Mirrored inner;
    kept = inner.gpu();
    Mirrored moved(std::move(m));
  }
  launch(kept); // expected-warning {{freed memory}}
  launch(m.gpu()); // expected-warning {{which is null}}
}

struct Resource {
  virtual float *get() = 0;
  virtual ~Resource() = default;
};
struct HostResource : Resource {
  float *get() override { return onHost(); }
};
struct DeviceResource : Resource {
  float *get() override { return onDevice(); }
};
struct Named {
  virtual const char *name() { return ""; }
};
struct Second : Named, HostResource {
  float *get() override { return onDevice(); }
};

void virtualCalls(Resource &unknown) {
  std::unique_ptr<Resource> host = std::make_unique<HostResource>();
  std::unique_ptr<Resource> device = std::make_unique<DeviceResource>();
  launch(host->get()); // expected-warning {{host memory}}
  launch(device->get());
  launch(unknown.get());
  Second second;
  Resource &base = second;
  launch(base.get());
}

struct Solver {
  float *data;
  explicit Solver(int n) : data(new float[n]) {}
  Solver() : Solver(32) {}
  void step() { fill<<<1, 32>>>(data); } // expected-warning {{host memory}}
};
void sharedSolver(int n) { std::make_shared<Solver>(n)->step(); }

struct Arena {
  char *base, *next;
  explicit Arena(char *memory) : base(memory), next(memory) {}
  float *take(size_t n) { return (float *)std::exchange(next, next + n); }
};
void arenas(size_t n) {
  Arena host(onHost<char>()), device(onDevice<char>());
  host.take(n);
  device.take(n);
  launch(host.take(n)); // expected-warning {{host memory}}
  launch(device.take(n));
}

struct Pooled {
  float values[32];
  static void *operator new(size_t n) { return malloc(n); }
};
struct Unified {
  float values[32];
  static void *operator new[](size_t n) {
    void *p;
    cudaMallocManaged(&p, n);
    return p;
  }
};
void operatorNew() {
  launch((new Pooled)->values); // expected-warning {{host memory}}
  launch((new Unified[2])->values);
  launch((new Unified)->values); // expected-warning {{host memory}}
}

__attribute__((annotate("launchlint:allocator:host"))) float *poolTake(size_t);
__attribute__((annotate("launchlint:allocator:device:1"))) int gpuTake(size_t, float **);
__attribute__((annotate("launchlint:deallocator"))) void gpuGive(float *);
template <class F> __attribute__((annotate("launchlint:launch-wrapper"))) void offload(const char *label, F) {}

void declaredByAttribute() {
  float *host = poolTake(32), *device;
  gpuTake(32, &device);
  offload("good", [=] __device__(int i) { device[i] = 0; });
  offload("bad", [=] __device__(int i) { host[i] = 0; }); // expected-warning {{host memory through captured 'host'}}
  gpuGive(device);
  launch(device); // expected-warning {{freed memory}}
}

// Each case must be judged, whether or not the loop over them can be followed.
template <int N> void step() {
  for (int i = 0; i < 4; ++i)
    fill<<<1, 32>>>(onDevice());
}
static void lastStep() { fill<<<1, 32>>>(onHost()); } // expected-warning {{host memory}}
void tableOfSteps(const char *wanted) {
  const struct {
    const char *name;
    void (*run)();
  } steps[] = {{"0", step<0>}, {"1", step<1>}, {"2", step<2>}, {"3", step<3>}, {"4", step<4>},
               {"5", step<5>}, {"6", step<6>}, {"7", step<7>}, {"8", lastStep}};
  for (const auto &entry : steps)
    if (!strcmp(entry.name, wanted))
      entry.run();
}

// Callbacks run out of sight of what set their globals.
static float *alwaysHost, *eitherKind, *handedOut;
void setUpCallbacks(bool gpu) {
  alwaysHost = (float *)malloc(128);
  eitherKind = (float *)malloc(128);
  handedOut = (float *)malloc(128);
  if (gpu)
    cudaMalloc(&eitherKind, 128);
  remember(&handedOut);
}
void tearDownCallbacks() {
  free(alwaysHost);
  alwaysHost = nullptr;
}
void callback() {
  launch(alwaysHost); // expected-warning {{host memory}}
  launch(eitherKind);
  launch(handedOut);
}
