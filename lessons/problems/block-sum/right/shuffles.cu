// Each warp adds with shuffles, and one thread adds the eight
// results.
__global__ void block_sums(const float *x, float *sums, int n) {
  __shared__ float warps[8];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i < n ? x[i] : 0;
  for (int d = 16; d; d >>= 1)
    v += __shfl_down_sync(0xffffffff, v, d);
  if (threadIdx.x % 32 == 0)
    warps[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int w = 1; w < 8; w++)
      v += warps[w];
    sums[blockIdx.x] = v;
  }
}
