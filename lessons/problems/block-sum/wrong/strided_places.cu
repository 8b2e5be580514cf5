// Fails: bank-conflicts
const int THREADS = 256;

__global__ void block_sums(const float *x, float *sums, int n) {
  __shared__ float part[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  part[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int d = 1; d < THREADS; d *= 2) {
    if (2 * d * t < THREADS)
      part[2 * d * t] += part[2 * d * t + d];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = part[0];
}
