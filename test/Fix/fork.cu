// RUN: not %launchlint --fix --dry-run %s 2>&1 | FileCheck %s --implicit-check-not=cudaMallocManaged\(
// CHECK: no fix is offered: the program forks
#include <stdlib.h>
#include <unistd.h>

__global__ void bump(int *p) { ++*p; }
static void work() { bump<<<1, 1>>>((int *)malloc(4)); }
int main() {
  work();
  if (fork() == 0)
    work();
}
