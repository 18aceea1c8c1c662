#pragma once
struct Table { float values[64]; };
__global__ void lookUp(Table table, float *out);
void clear(float *values);
