// The target comes from the flags and the toolkit, unless an argument gives it.
// DEFINE: %{lint} = %clang -fsyntax-only --cuda-host-only --no-cuda-version-check \
// DEFINE:   -fplugin=%plugin -fplugin-arg-launchlint-checks=-large-struct %s

// RUN: %{lint} --offload-arch=sm_90 2>&1 | FileCheck %s --check-prefix=NEW
// RUN: echo "--offload-arch=sm_90,sm_60" > %t.rsp
// RUN: %{lint} @%t.rsp 2>&1 | FileCheck %s -DARCH=sm_60 --implicit-check-not=assum
// RUN: %{lint} --offload-arch=sm_52 2>&1 | FileCheck %s -DARCH=sm_52 --implicit-check-not=assum
// RUN: %{lint} --offload-arch=sm_90 -fplugin-arg-launchlint-arch=sm_35 2>&1 \
// RUN:   | FileCheck %s -DARCH=sm_35
// RUN: %{lint} 2>&1 | FileCheck %s --check-prefix=DEFAULT%if cuda-12 %{12%} %else %{13%}

template <int Size> struct Bytes {
  char data[Size];
};

// CHECK: target.cu:[[@LINE+3]]:{{[0-9]+}}: warning: {{.*}}[[ARCH]]{{.*}} [launchlint-param-size]
// NEW-NOT: target.cu:[[@LINE+2]]:
// DEFAULT12: target.cu:[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}}sm_52
__global__ void medium(Bytes<4097> bytes) {}

// NEW: target.cu:[[@LINE+3]]:{{[0-9]+}}: warning: {{.*}}32764{{.*}} [launchlint-param-size]
// DEFAULT13: target.cu:[[@LINE+2]]:{{[0-9]+}}: warning: {{.*}}sm_75
// DEFAULT13: assum
__global__ void large(Bytes<32765> bytes) {}
