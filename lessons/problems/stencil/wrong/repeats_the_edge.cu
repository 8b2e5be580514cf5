// Fails: right
const int THREADS = 128, RADIUS = 3;

__global__ void stencil(const float *x, float *y, int n) {
  __shared__ float tile[THREADS + 2 * RADIUS];
  int t = threadIdx.x, first = blockIdx.x * THREADS;
  for (int k = t; k < THREADS + 2 * RADIUS; k += THREADS) {
    int i = first - RADIUS + k;
    tile[k] = x[min(max(i, 0), n - 1)];
  }
  __syncthreads();

  float sum = 0;
  for (int k = 0; k <= 2 * RADIUS; k++)
    sum += tile[t + k];
  if (first + t < n)
    y[first + t] = sum;
}
