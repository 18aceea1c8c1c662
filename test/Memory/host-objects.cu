// What a class says of an object whose origin is out of sight.
// RUN: %verify %s
#include <cstring>
#include <memory>
#include <string>
#include <thrust/device_vector.h>
#include <vector>

template <class F> __global__ void each(F f) { f(threadIdx.x); }
template <class F> void forAll(F f) { each<<<1, 32>>>(f); }
#define BODY [=, this] __device__(int i) { x[i] = a; }

// Each kind of evidence, and none.
struct Implicit { float *x, a; void run(); };
void Implicit::run() { forAll([=] __device__(int i) { x[i] = a; }); } // expected-warning {{class 'Implicit' through captured 'this'}}
struct Named { std::string name; float *x, a; void run(); };
void Named::run() { forAll(BODY); } // expected-warning {{class 'Named'}}
struct Virtual { virtual void run(); float *x, a; };
void Virtual::run() { forAll(BODY); } // expected-warning {{class 'Virtual'}}
struct Built { float *x, a; void run(); };
void Built::run() { forAll(BODY); } // expected-warning {{class 'Built'}}
std::unique_ptr<Built> build() { return std::make_unique<Built>(); }
struct Unknown { float *x, a; void run(); };
void Unknown::run() { forAll(BODY); }
struct Unused { std::string name; void run(float *x); };
void Unused::run(float *x) { forAll([=, this] __device__(int i) { x[i] = 0; }); }
struct Copied { float *x, a; void run(); };
void Copied::run() { forAll([*this] __device__(int i) { x[i] = a; }); }

// Whatever puts a class in the device's reach outweighs the evidence.
#define REACHABLE(Class) struct Class { std::vector<int> log; float *x, a; void run(); }; \
  void Class::run() { forAll([=] __device__(int i) { x[i] = a; }); }
REACHABLE(InPlace)
InPlace *place(void *p) { return new (p) InPlace; }
REACHABLE(Measured)
void *reserve(void *(*allocate)(size_t)) { return allocate(sizeof(Measured)); }
REACHABLE(Member)
struct Outer { int n; Member inner; };
void allocate(Outer **p, size_t bytes) { cudaMallocManaged((void **)p, bytes); }
REACHABLE(Base)
struct Derived : Base { void *operator new(size_t); };
Base *derive() { return new Derived; }
struct Element { float *x, a; void run(); };
void Element::run() { forAll([=] __device__(int i) { x[i] = a; }); }
void keep() { thrust::device_vector<Element> all(1); }
struct Global { float *x, a; void run(); };
void Global::run() { forAll([=] __device__(int i) { x[i] = a; }); }
__device__ Global theGlobal;
struct __attribute__((annotate("launchlint:device-reachable"))) Said { float *x, a; void run(); };
void Said::run() { forAll([=] __device__(int i) { x[i] = a; }); }

// References and chains. Only the first link at fault is reported.
struct Eos { float gamma; };
struct Physics { std::string name; Eos *eos; float g[3]; };
struct Mesh { std::vector<int> cells; Physics *physics; };
struct Links { Mesh *mesh; Eos *eos; };
void intoReference(float *x, const Physics &physics) {
  const float *g = physics.g;
  forAll([=] __device__(int i) { x[i] = g[0]; }); // expected-warning {{class 'Physics' through captured 'g'}}
  Eos *eos = physics.eos;
  forAll([=] __device__(int i) { x[i] = eos->gamma; });
}
void chain(float *x, Mesh *mesh) {
  forAll([=] __device__(int i) { x[i] = mesh->physics->eos->gamma; }); // expected-warning {{class 'Mesh' through captured 'mesh'}}
}
__global__ void throughField(Links links, float *x) { *x = links.mesh->physics->g[0]; }
__global__ void plainOnly(Links links, float *x) { *x = links.eos->gamma; }
void fields(const Links &links, float *x) {
  throughField<<<1, 1>>>(links, x); // expected-warning {{through 'links.mesh'}}
  plainOnly<<<1, 1>>>(links, x);
}
struct Shape { __device__ virtual float area() const; };
__global__ void measure(Shape *shape, float *x) { *x = shape->area(); }
void deviceTable(Shape *shape, float *x) { measure<<<1, 1>>>(shape, x); }
struct Log { std::string text; int level; };
void either(void *p, bool isLog) {
  if (isLog)
    static_cast<Log *>(p)->level = 0;
  else
    forAll([=] __device__(int i) { static_cast<float *>(p)[i] = 0; });
}

// A caller in sight makes it one finding, with its origin.
struct Known { void prepare(); float *x, a; void run(); };
void Known::run() { forAll([=] __device__(int i) { x[i] = a; }); } // expected-warning {{reads host memory through captured 'this'}}
void onStack() {
  Known known;
  known.prepare();
  known.run();
}

// A field that every constructor gives host memory.
__global__ void clear(float *p) { *p = 0; }
struct Owner {
  Owner() : p(new float[8]) {}
  explicit Owner(int n) { p = (float *)malloc(n); }
  void run();
  float *p;
};
void Owner::run() { clear<<<1, 1>>>(p); } // expected-warning {{host memory through 'p'}}
void byValue(const Owner &owner) { forAll([owner] __device__(int i) { owner.p[i] = 0; }); } // expected-warning {{captured 'owner.p'}}
struct Given { Given() : p(new float[8]) {} explicit Given(float *p) : p(p) {} float *p; };
struct Moved { Moved() : p(new float[8]) {} float *p; };
struct Elsewhere { Elsewhere() : p(new float[8]) {} explicit Elsewhere(int); float *p; };
void upload(Moved &m) { cudaMalloc(&m.p, 32); }
void others(Given &g, Moved &m, Elsewhere &e) {
  clear<<<1, 1>>>(g.p);
  clear<<<1, 1>>>(m.p);
  clear<<<1, 1>>>(e.p);
}

// A variable cannot know the kind of the memory that its reader has just made.
extern bool useGpu;
static void dispatch(float *p) {
  if (useGpu)
    clear<<<1, 1>>>(p);
  else
    *p = 0;
}
void switches() {
  float values[8];
  dispatch(values);
  if (useGpu)
    clear<<<1, 1>>>(values); // expected-warning {{host memory}}
  else
    values[0] = 0;
}

// A closure that travels through a symbol.
__constant__ char slot[256];
void selectDevice();
template <class F> __global__ void fromSlot() { (*(const F *)slot)(threadIdx.x); }
template <class F> void viaSlot(const F &f) {
  cudaMemcpyToSymbol(slot, &f, sizeof f);
  selectDevice();
  fromSlot<F><<<1, 32>>>();
}
void symbols(float *given) {
  float *p = new float[32];
  viaSlot([=] __device__(int i) { p[i] = 0; }); // expected-warning {{host memory}}
  viaSlot([=] __device__(int i) { given[i] = 0; });
}

// Signs that a pointer to such a class is one to the device.
#define HOSTLY(Class) struct Class { std::string name; float a; }; __global__ void use(Class *p) { p->a = 0; }
HOSTLY(Control) HOSTLY(Called) HOSTLY(Made) HOSTLY(Carved) HOSTLY(Deleted) HOSTLY(Wrapped) HOSTLY(Asked)
struct Free { void operator()(void *p) const { cudaFree(p); } };
Made *factory();
void signs(Control *p, Called *d_called, void *space, std::unique_ptr<Deleted, Free> &owner,
           thrust::device_ptr<Wrapped> wrapped, Asked *asked) {
  use<<<1, 1>>>(p); // expected-warning {{class 'Control'}}
  use<<<1, 1>>>(d_called);
  use<<<1, 1>>>(factory());
  use<<<1, 1>>>(static_cast<Carved *>(space));
  use<<<1, 1>>>(owner.get());
  use<<<1, 1>>>(wrapped.get());
  cudaPointerAttributes kind;
  cudaPointerGetAttributes(&kind, asked);
  if (kind.type == cudaMemoryTypeManaged)
    use<<<1, 1>>>(asked);
}

// A field's memory may have moved, or been registered, out of sight.
void pin(float *);
struct Defaulted { float *p = new float[8]; };
struct Pinned { Pinned() : p(new float[8]) { pin(p); } float *p; };
struct Mobile { Mobile() : p(new float[8]) {} void toDevice(); bool moved; float *p; };
void defaulted(Defaulted &d) { clear<<<1, 1>>>(d.p); } // expected-warning {{host memory through 'p'}}
void pinned(Pinned &p) { clear<<<1, 1>>>(p.p); }
void afterCall(Mobile &m) { m.toDevice(); clear<<<1, 1>>>(m.p); }
void underFlag(Mobile &m) { if (m.moved) clear<<<1, 1>>>(m.p); }

// No flag excuses 'this'.
struct Flagged { float *x, a; void run(const bool &); };
void Flagged::run(const bool &rarely) {
  float *out = x;
  bool flag = rarely;
  forAll([=] __device__(int i) { if (flag) out[i] = a; }); // expected-warning {{class 'Flagged'}}
}
