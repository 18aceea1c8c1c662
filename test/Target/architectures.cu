// Every compute capability is accepted, and the strictest sets the limit.
// DEFINE: %{lint} = %launchlint %s --checks=param-size

// RUN: not %{lint} --arch=10,11,12,13,20,21,30,32,35,37,50,52,53,60,61,62,70,72,75,80,86,87,88,89,90,100,101,103,107,110,120,121 \
// RUN:   | FileCheck %s --check-prefixes=OVER256,OVER4K,OVER32K --implicit-check-not=warning:
// RUN: not %{lint} --arch=sm_90 --arch=SM_20 \
// RUN:   | FileCheck %s --check-prefixes=OVER4K,OVER32K --implicit-check-not=warning:
// RUN: not %{lint} --arch=6.2 \
// RUN:   | FileCheck %s --check-prefixes=OVER4K,OVER32K --implicit-check-not=warning:
// RUN: not %{lint} '--arch=compute_70;9.0a;sm_100f;120a-real;sm_107f' \
// RUN:   | FileCheck %s --check-prefixes=OVER32K --implicit-check-not=warning:

template <int N> struct Bytes { char b[N]; };

__global__ void at256(Bytes<256> a) {}
// OVER256: :[[@LINE+1]]:{{[0-9]+}}: warning:
__global__ void over256(Bytes<257> a) {}
// OVER4K: :[[@LINE+1]]:{{[0-9]+}}: warning:
__global__ void over4096(Bytes<4097> a) {}
// OVER32K: :[[@LINE+1]]:{{[0-9]+}}: warning:
__global__ void over32764(Bytes<32765> a) {}

// RUN: not %{lint} --arch=sm_9 2>&1 | FileCheck %s --check-prefix=BAD -DGIVEN=sm_9 -DMEANT=sm_90
// RUN: not %{lint} --arch=sm_79 2>&1 | FileCheck %s --check-prefix=BAD -DGIVEN=sm_79 -DMEANT=sm_75
// RUN: not %{lint} --arch=860 2>&1 | FileCheck %s --check-prefix=BAD -DGIVEN=860 -DMEANT=sm_86
// RUN: not %{lint} --arch=sm_80a 2>&1 | FileCheck %s --check-prefix=BAD -DGIVEN=sm_80a -DMEANT=sm_80
// RUN: not %{lint} --arch=sm_90f 2>&1 | FileCheck %s --check-prefix=BAD -DGIVEN=sm_90f -DMEANT=sm_90
// RUN: not %{lint} --arch=ms_61 2>&1 | FileCheck %s --check-prefix=BAD -DGIVEN=ms_61 -DMEANT=sm_61
// BAD: error: option 'arch': unknown architecture '[[GIVEN]]'; did you mean '[[MEANT]]'?
