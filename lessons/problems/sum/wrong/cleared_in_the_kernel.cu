// Fails: race
const int THREADS = 256;

__device__ float block_sum(float mine) {
  __shared__ float part[THREADS];
  int t = threadIdx.x;
  part[t] = mine;
  __syncthreads();
  for (int d = THREADS / 2; d > 0; d /= 2) {
    if (t < d)
      part[t] += part[t + d];
    __syncthreads();
  }
  return part[0];
}

__global__ void add_up(const float *x, float *total, int n) {
  int first = blockIdx.x * THREADS + threadIdx.x;
  if (first == 0)
    *total = 0;
  float sum = 0;
  for (int i = first; i < n; i += gridDim.x * THREADS)
    sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

extern "C" void solve(const float *x, float *total, int n) {
  int blocks = min((n + THREADS - 1) / THREADS, 256);
  add_up<<<blocks, THREADS>>>(x, total, n);
}
