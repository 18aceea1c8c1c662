__global__ void fetch(cudaTextureObject_t image, cudaSurfaceObject_t surface, float *out) {
  float x = threadIdx.x, y = threadIdx.y;
  bool resident;
  float sum = tex1Dfetch<float>(image, 0) + tex2D<float>(image, x, y);
  sum += tex3DLod<float4>(image, x, y, 0, 1).w + tex2DLayered<uchar2>(image, x, y, 1).x;
  sum += texCubemap<float>(image, x, y, 1) + tex2Dgather<float4>(image, x, y).z;
  sum += tex2D<float>(image, y, x, &resident) + surf2Dread<int>(surface, 0, 0);
  surf2Dwrite(make_float2(sum, resident), surface, 0, 0);
  tex1D(out, image, x);
}

void launch(cudaTextureObject_t image, cudaSurfaceObject_t surface) {
  float local;
  fetch<<<1, 1>>>(image, surface, &local); // FAULT
}
