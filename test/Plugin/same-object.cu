// The plugin changes no generated code, also where it finds something.
// RUN: %clang -c -O1 --offload-arch=sm_80 %s -o %t.without.o
// RUN: %clang -c -O1 --offload-arch=sm_80 %s -o %t.with.o -fplugin=%plugin \
// RUN:   -ftime-trace=%t.json -ftime-trace-granularity=0 2>&1 | FileCheck %s
// RUN: cmp %t.without.o %t.with.o
// RUN: FileCheck %s --check-prefix=TRACE < %t.json

// Under -Werror a finding stops the build, and leaves no object file.
// RUN: rm -f %t.o
// RUN: not %clang -c --cuda-host-only --offload-arch=sm_80 %s -o %t.o -fplugin=%plugin -Werror \
// RUN:   2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: not ls %t.o

// CHECK: warning: {{.*}} [launchlint-host-pointer]
// ERROR: error: {{.*}} [launchlint-host-pointer]
// TRACE: "name":"launchlint: analyse"

namespace {
struct Scale {
  float *data;
  __device__ void operator()(int i) const { data[i] *= 2; }
};
} // namespace

template <class Body> __global__ void forEach(Body body) { body(threadIdx.x); }

static __device__ int counter;

void run(float *onDevice) {
  static float onHost[32];
  forEach<<<1, 32>>>(Scale{onHost});
  forEach<<<1, 32>>>([=] __device__(int i) { onDevice[i] = counter; });
  struct {
    int n;
  } unnamed{3};
  forEach<<<1, 32>>>([=] __device__(int i) { onDevice[i] = unnamed.n; });
}
