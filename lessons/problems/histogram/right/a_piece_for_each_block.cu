// Each block takes 4,096 bytes, and leaves out its empty bins.
__global__ void clear(int *counts) {
  counts[threadIdx.x] = 0;
}

__global__ void count(const unsigned char *x, int *counts, int n) {
  __shared__ int local[256];
  if (threadIdx.x < 256)
    local[threadIdx.x] = 0;
  __syncthreads();
  for (int k = 0; k < 8; k++) {
    int i = blockIdx.x * 4096 + k * 512 + threadIdx.x;
    if (i < n)
      atomicAdd(&local[x[i]], 1);
  }
  __syncthreads();
  if (threadIdx.x < 256 && local[threadIdx.x] > 0)
    atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

void solve(const unsigned char *x, int *counts, int n) {
  clear<<<1, 256>>>(counts);
  count<<<(n + 4095) / 4096, 512>>>(x, counts, n);
}
