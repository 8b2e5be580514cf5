__global__ void scale(float k, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = k * x[i];
}
