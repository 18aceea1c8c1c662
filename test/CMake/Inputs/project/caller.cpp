void fillBuffer(float *buffer);

void fillGlobal() {
  static float global[32];
  fillBuffer(global);
}
