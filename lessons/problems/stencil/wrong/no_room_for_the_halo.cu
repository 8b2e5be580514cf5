// Fails: out-of-bounds
const int THREADS = 128, RADIUS = 3;

__global__ void stencil(const float *x, float *y, int n) {
  __shared__ float tile[THREADS + RADIUS];
  int t = threadIdx.x, first = blockIdx.x * THREADS;
  for (int k = t; k < THREADS + 2 * RADIUS; k += THREADS) {
    int i = first - RADIUS + k;
    tile[k] = i >= 0 && i < n ? x[i] : 0;
  }
  __syncthreads();

  float sum = 0;
  for (int k = 0; k <= 2 * RADIUS; k++)
    sum += tile[t + k];
  if (first + t < n)
    y[first + t] = sum;
}
