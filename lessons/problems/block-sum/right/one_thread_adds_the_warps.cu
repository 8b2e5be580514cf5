// Each warp shuffles, and then one thread adds their eight sums.
__global__ void block_sums(const float *x, float *sums, int n) {
  __shared__ float w[8];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  float s = i < n ? x[i] : 0;
  for (int d = 16; d; d >>= 1)
    s += __shfl_down_sync(~0u, s, d);
  if (t % 32 == 0)
    w[t / 32] = s;
  __syncthreads();
  if (t == 0) {
    s = 0;
    for (int k = 0; k < 8; k++)
      s += w[k];
    sums[blockIdx.x] = s;
  }
}
