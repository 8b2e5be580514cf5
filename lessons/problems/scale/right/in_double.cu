// The product of two floats is exact in a double.
__global__ void scale(float k, const float *x, float *y) {
  size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x;
  y[i] = (double)x[i] * k;
}
