// The test of a grid-stride loop is the bounds check.
__global__ void differences(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i + 1 < n; i += gridDim.x * blockDim.x)
    y[i] = -x[i] + x[i + 1];
}
