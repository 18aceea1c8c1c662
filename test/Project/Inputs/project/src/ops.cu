#include "table.h"

__global__ void kernel(Table Coefficients, float *Out) { *Out = Coefficients.Values[0]; }

void apply(const Table &Coefficients, float *Out) { kernel<<<1, max(1, 2)>>>(Coefficients, Out); }
