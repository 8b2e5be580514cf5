// Fails: right
__global__ void differences(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 1)
    y[i] = (int)(x[i + 1] - x[i]);
}
