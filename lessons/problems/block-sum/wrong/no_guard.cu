// Fails: out-of-bounds
const int THREADS = 256;

__global__ void block_sums(const float *x, float *sums, int n) {
  __shared__ float part[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  part[t] = x[i];
  __syncthreads();
  for (int d = THREADS / 2; d > 0; d /= 2) {
    if (t < d)
      part[t] += part[t + d];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = part[0];
}
