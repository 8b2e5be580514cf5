// Fails: parallel
__global__ void from_the_start(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float total = 0;
  for (int j = 0; j <= i; j++)
    total += x[j];
  y[i] = total;
}

extern "C" void solve(const float *x, float *y, int n) {
  from_the_start<<<(n + 255) / 256, 256>>>(x, y, n);
}
