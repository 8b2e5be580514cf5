// Counts how often each element would be read.
__global__ void count_reads(int *reads, int n, int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = max(i - radius, 0); j <= min(i + radius, n - 1); j++)
    atomicAdd(&reads[j], 1);
}

__device__ void fetch(float *tile, const float *x, int n) {
  int first = blockIdx.x * blockDim.x;
  for (int k = threadIdx.x; k < blockDim.x + 2; k += blockDim.x) {
    int i = first - 1 + k;
    tile[k] = i >= 0 && i < n ? x[i] : -INFINITY;
  }
}

__global__ void peaks(const float *x, float *y, int n) {
  __shared__ float tile[256 + 2];
  fetch(tile, x, n);
  __syncthreads();
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (i < n)
    y[i] = fmaxf(fmaxf(tile[t], tile[t + 1]), tile[t + 2]);
}

// Puts each block's tile where the lesson can show it.
__global__ void show_tiles(const float *x, float *tiles, int n) {
  fetch(tiles + blockIdx.x * (blockDim.x + 2), x, n);
}
