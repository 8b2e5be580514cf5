// Fails: parallel
__global__ void add_to(const float *x, float *y, int n) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    for (int i = 0; i < n; i++)
      y[i] += x[i];
}
