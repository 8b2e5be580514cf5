// Fails: right
__global__ void scale(float k, const float *x, float *y) {
  int i = blockIdx.x * gridDim.x + threadIdx.x;
  y[i] = k * x[i];
}
