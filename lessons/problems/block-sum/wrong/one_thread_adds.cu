// Fails: divergence
const int THREADS = 256;

__global__ void block_sums(const float *x, float *sums, int n) {
  __shared__ float part[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  part[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int k = 1; t == 0 && k < THREADS; k++)
    part[0] += part[k];
  if (t == 0)
    sums[blockIdx.x] = part[0];
}
