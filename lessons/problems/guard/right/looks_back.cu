// Each thread but the first looks at the value before its own.
__global__ void differences(const float *x, float *y, int n) {
  unsigned i = blockIdx.x * 128 + threadIdx.x;
  if (i == 0 || i >= n)
    return;
  y[i - 1] = x[i] - x[i - 1];
}
