// Fails: parallel
__global__ void scale(float k, const float *x, float *y) {
  for (int i = 0; i < gridDim.x * blockDim.x; i++)
    y[i] = k * x[i];
}
