struct Block {
  char bytes[128];
};

__global__ void part(Block block) {}
