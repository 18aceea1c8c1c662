// RUN: not %launchlint --checks='-*,param-size' --arch=sm_90 %s -- -std=c++17 -isystem %S/Inputs/library \
// RUN:   | FileCheck %s --implicit-check-not=warning:

#include <launcher.h>

template <int N> struct Bytes { char data[N]; };

__global__ void atLimit(Bytes<32764> all) {}
// No padding follows the last parameter.
__global__ void noTailPadding(double d, Bytes<32755> rest, char last) {}
__global__ void byPointer(const Bytes<40000> *big) {}
__global__ void byReference(const Bytes<40000> &big) {}
__device__ void notKernel(Bytes<40000> big) {}
struct Opaque;
__global__ void incomplete(Opaque unknown);

// CHECK: :[[@LINE+4]]:17: warning: parameters of kernel 'over' take 32765 bytes, 1 more than the 32764 that sm_90 allows [launchlint-param-size]
// CHECK: note: 'all' takes 32765 bytes
// CHECK: note: 'all.data' takes 32765 bytes
// CHECK: note: pass 'all' in a device buffer
__global__ void over(Bytes<32765> all) {}

struct Taps { double tap[2047]; };
// CHECK: :[[@LINE+2]]:17: warning: parameters of kernel 'padded' take 32776 bytes, 12 more
// CHECK: note: 14 bytes are padding; ordered (a, b, out, mode, clamp), the parameters take 32762 bytes and fit
__global__ void padded(char mode, Taps a, char clamp, Taps b, float *out) {}

struct Entry { char kind; double value; char flag; };
struct Entries { Entry entry[1500]; };
// CHECK: :[[@LINE+2]]:17: warning: parameters of kernel 'paddedFields' take 36000 bytes
// CHECK: note: ordering the fields of 'Entry' by falling alignment saves 12000 bytes of padding, which is enough
__global__ void paddedFields(Entries all) {}

struct Mesh { float x[6000]; int cells[3000]; int count; };
struct Model { int step; Mesh mesh; };
__global__ void redeclared(Model model);
// CHECK: :[[@LINE+3]]:17: warning: parameters of kernel 'redeclared'
// CHECK: note: 'model.mesh.x' takes 24000 bytes
// CHECK: note: 'model.mesh.cells' takes 12000 bytes
__global__ void redeclared(Model model) {}

// CHECK: :[[@LINE+1]]:17: warning: parameters of kernel 'onlyDeclared'
__global__ void onlyDeclared(Model);

// CHECK: :[[@LINE+2]]:36: warning: parameters of kernel 'generic' take 50000 bytes
// CHECK: note: in 'generic<Bytes<50000>>', instantiated here
template <class T> __global__ void generic(T value) {}
// CHECK: :[[@LINE+1]]:29: warning: parameters of kernel 'generic' take 33000 bytes
template <> __global__ void generic(Bytes<33000> value) {}

// CHECK: :[[@LINE+1]]:34: warning: parameters of kernel 'neverInstantiated'
template <int N> __global__ void neverInstantiated(Model model) {}

// CHECK: :[[@LINE+3]]:40: warning: parameters of kernel 'pack' take 40004 bytes
// CHECK: note: 'values[0]' takes 20000 bytes
// CHECK: note: 'values[2]' takes 20000 bytes
template <class... Ts> __global__ void pack(Ts... values) {}

// Naming an instance does not compile it.
template <class T> __global__ void onlyNamed(T value) {}
using Signature = decltype(onlyNamed<Model>);

#define KERNEL(name) __global__ void name(Model model) {}
// CHECK: :[[@LINE+2]]:8: warning: parameters of kernel 'inMacro'
// CHECK: note: no fix is offered:
KERNEL(inMacro)

// CHECK: :[[@LINE+2]]:17: warning: parameters of kernel 'written'
// CHECK: note: no fix is offered: 'model' cannot be const, as it is written
__global__ void written(Model model) { model.step++; }

void launch(Model model) {
  generic<<<1, 1>>>(Bytes<8>());
  generic<<<1, 1>>>(Bytes<40000>());
  generic<<<1, 1>>>(Bytes<50000>());
  pack<<<1, 1>>>(Bytes<20000>(), 1, Bytes<20000>());
  library::forEach([step = model.step] __device__(int) { (void)step; });
  // CHECK: :[[@LINE+2]]:3: warning: parameters of kernel 'library::run' take 36012 bytes
  // CHECK: note: 'body.model.mesh.x' takes 24000 bytes
  library::forEach([=] __device__(int) { (void)model.step; });
  // CHECK: :[[@LINE+1]]:12: warning: parameters of kernel 'library::run' take 40004 bytes
  library::run<<<1, 1>>>(1, Bytes<40000>());
}
