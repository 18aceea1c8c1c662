#include "table.h"
#include <vector>

int main() {
  std::vector<float> Out(1);
  apply(Table(), Out.data());
}
