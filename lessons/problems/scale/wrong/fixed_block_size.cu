// Fails: out-of-bounds
__global__ void scale(float k, const float *x, float *y) {
  int i = blockIdx.x * 256 + threadIdx.x;
  y[i] = k * x[i];
}
