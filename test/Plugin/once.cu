// Each finding prints once, however many passes and instantiations there are.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// DEFINE: %{archs} = --offload-arch=sm_90a --offload-arch=sm_75 --offload-arch=sm_90

// RUN: %clang -fsyntax-only -fplugin=%plugin %{archs} %s 2>&1 | %{check}
// RUN: %clang -fsyntax-only -Xclang -load -Xclang %plugin %{archs} --cuda-host-only %s 2>&1 \
// RUN:   | %{check}

// A build without a host pass asks for the device pass.
// RUN: %clang -fsyntax-only -fplugin=%plugin --offload-arch=sm_90 --cuda-device-only %s 2>&1 \
// RUN:   | count 0
// RUN: %clang -fsyntax-only -fplugin=%plugin --offload-arch=sm_90a,sm_90 --cuda-device-only \
// RUN:   -fplugin-arg-launchlint-pass=device %s 2>&1 | %{check}

struct Table {
  float values[512];
};

// CHECK: once.cu:[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [launchlint-large-struct]
template <class T> __global__ void first(Table table, T *out) {
  *out = table.values[0];
}

__global__ void fill(float *out) { *out = 1; }

template <class T> void run(Table table, T *out) {
  first<<<1, 1>>>(table, out);
  float local;
  // CHECK: once.cu:[[@LINE+2]]:{{[0-9]+}}: warning: {{.*}} [launchlint-host-pointer]
  // CHECK: once.cu:{{[0-9]+}}:{{[0-9]+}}: note:
  fill<<<1, 1>>>(&local);
}

template void run(Table, int *);
template void run(Table, float *);
