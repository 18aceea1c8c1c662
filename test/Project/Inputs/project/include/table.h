#pragma once
struct Table {
  float Values[TABLE_SIZE];
};
void apply(const Table &Coefficients, float *Out);
