// Fails: right
const int THREADS = 256, MOST_BLOCKS = 128;

__global__ void add_up(const float *x, float *sums, int n) {
  __shared__ float part[THREADS];
  int t = threadIdx.x, first = blockIdx.x * THREADS + t;
  int sum = 0;
  for (int i = first; i < n; i += gridDim.x * THREADS)
    sum += x[i];
  part[t] = sum;
  for (int d = THREADS / 2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      part[t] += part[t + d];
  }
  if (t == 0)
    sums[blockIdx.x] = part[0];
}

extern "C" void solve(const float *x, float *total, int n) {
  int blocks = min((n + THREADS - 1) / THREADS, MOST_BLOCKS);
  float *sums;
  cudaMalloc(&sums, blocks * sizeof(float));
  add_up<<<blocks, THREADS>>>(x, sums, n);
  add_up<<<1, THREADS>>>(sums, total, blocks);
  cudaFree(sums);
}
