// Fails: parallel
__global__ void scale(float k, const float *x, float *y) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    for (int i = 0; i < gridDim.x * blockDim.x; i++)
      y[i] = k * x[i];
}
