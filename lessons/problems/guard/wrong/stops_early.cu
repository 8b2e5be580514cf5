// Fails: "never written"
__global__ void differences(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 2)
    y[i] = x[i + 1] - x[i];
}
