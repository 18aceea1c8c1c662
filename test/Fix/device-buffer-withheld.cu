// RUN: rm -rf %t && mkdir %t && grep -v '^// [A-Z]*:' %s > %t/a.cu && cp %t/a.cu %t/before
// RUN: not %launchlint --fix --checks=param-size --arch=sm_90 %t/a.cu > %t/out
// RUN: cmp %t/before %t/a.cu && not ls %t/launchlint_upload.cuh
// RUN: grep ': note: ' %t/out | FileCheck %s

struct Big {
  float v[9000];
};
Big big;
__device__ float sink;

// CHECK: the kernel's launches are out of sight
__global__ void neverLaunched(Big b) { sink = b.v[0]; }

// CHECK: the kernel's body is out of sight
__global__ void declared(Big b);

// CHECK: the kernel's address is taken
__global__ void byAddress(Big b) { sink = b.v[0]; }

// CHECK: 'inTable' is named here
__global__ void inTable(Big b) { sink = b.v[0]; }
void *table[] = {(void *)inTable};

// CHECK: 'inactive' is named here
__global__ void inactive(Big b) { sink = b.v[0]; }

// CHECK: 'inUnusedTemplate' is named here
__global__ void inUnusedTemplate(Big b) { sink = b.v[0]; }
template <class T> void unused(T t) { inUnusedTemplate<<<1, 1>>>(t); }

// CHECK: the launch is in a macro
__global__ void inMacro(Big b) { sink = b.v[0]; }
#define LAUNCH(kernel, argument) kernel<<<1, 1>>>(argument)

// CHECK: may be launched by name
extern "C" __global__ void byName(Big b) { sink = b.v[0]; }

// CHECK: the argument is in a parameter pack
__global__ void forwarded(Big b) { sink = b.v[0]; }
template <class... Args> void forward(Args... args) {
  forwarded<<<1, 1>>>(args...);
}

// CHECK: {{named in a type|depends on the declared type}}
__global__ void typed(Big b) { sink = sizeof(decltype(b)); }

// CHECK: 'Counted' has a copy constructor or destructor
struct Counted : Big {
  ~Counted();
};
__global__ void counted(Counted b) { sink = b.v[0]; }

// CHECK: {{writ|modif}}
__global__ void changes(Big b) { sink = ++b.v[0]; }

void launches(Counted &object) {
  declared<<<1, 1>>>(big);
  byAddress<<<1, 1>>>(big);
  void *arguments[] = {&big};
  cudaLaunchCooperativeKernel((void *)byAddress, 1, 1, arguments, 0, 0);
  inTable<<<1, 1>>>(big);
  inactive<<<1, 1>>>(big);
#ifdef TWICE
  inactive<<<1, 1>>>(big);
#endif
  inUnusedTemplate<<<1, 1>>>(big);
  LAUNCH(inMacro, big);
  byName<<<1, 1>>>(big);
  forward(big);
  typed<<<1, 1>>>(big);
  counted<<<1, 1>>>(object);
  changes<<<1, 1>>>(big);
}
