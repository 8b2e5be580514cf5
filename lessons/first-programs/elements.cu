__global__ void to_fahrenheit(const float *c, float *f) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  f[i] = c[i] * 9 / 5 + 32;
}

__global__ void reverse(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = x[n - i];
}

__global__ void reverse_repaired(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = x[n - 1 - i];
}
