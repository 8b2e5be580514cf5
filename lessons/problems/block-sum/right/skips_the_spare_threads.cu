// Nothing is padded: a round adds only the places that exist.
__global__ void block_sums(const float *x, float *sums, int n) {
  __shared__ float s[256];
  unsigned t = threadIdx.x,
           count = min(256, n - 256 * (int)blockIdx.x);
  if (t < count)
    s[t] = x[blockIdx.x * blockDim.x + t];
  for (unsigned half = blockDim.x >> 1; half; half >>= 1) {
    __syncthreads();
    if (t < half && t + half < count)
      s[t] = s[t] + s[t + half];
  }
  if (!t)
    sums[blockIdx.x] = s[0];
}
