// Fails: race
const int BINS = 256; // and a block has a thread for each

__global__ void count(const unsigned char *x, int *counts, int n) {
  __shared__ int ours[BINS];
  int t = threadIdx.x, step = gridDim.x * BINS;
  ours[t] = 0;
  __syncthreads();
  for (int i = blockIdx.x * BINS + t; i < n; i += step)
    atomicAdd(&ours[x[i]], 1);
  __syncthreads();
  counts[t] += ours[t];
}

extern "C" void solve(const unsigned char *x, int *counts, int n) {
  cudaMemset(counts, 0, BINS * sizeof(int));
  count<<<min(n / 2048 + 1, 256), BINS>>>(x, counts, n);
}
