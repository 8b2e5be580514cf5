// Marks the threads that work in each round of two kinds of tree.
__global__ void workers(int *apart, int *together) {
  int t = threadIdx.x, threads = blockDim.x;
  for (int d = 1, round = 0; d < threads; d *= 2, round++)
    apart[round * threads + t] = t % (2 * d) == 0;
  for (int d = threads / 2, round = 0; d > 0; d /= 2, round++)
    together[round * threads + t] = t < d;
}

__device__ float block_max(float mine) {
  __shared__ float part[1024];
  int t = threadIdx.x;
  part[t] = mine;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d)
      part[t] = fmaxf(part[t], part[t + d]);
    __syncthreads();
  }
  return part[0];
}

__global__ void each_block(const float *x, float *tops, int n,
                           float spare) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float top = block_max(i < n ? x[i] : spare);
  if (threadIdx.x == 0)
    tops[blockIdx.x] = top;
}

__global__ void each_row(const float *x, float *tops, int rows,
                         int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int row = thread / 32, lane = thread % 32;
  if (row >= rows)
    return;
  float top = -INFINITY;
  for (int i = lane; i < n; i += 32)
    top = fmaxf(top, x[row * n + i]);
  for (int d = 16; d > 0; d /= 2)
    top = fmaxf(top, __shfl_down_sync(0xffffffff, top, d));
  if (lane == 0)
    tops[row] = top;
}

// Each thread notes the row that it has in each_row.
__global__ void show_rows(int *row) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  row[thread] = thread / 32;
}

__global__ void brightest(const unsigned char *x, int *top, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = 0;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    mine = fmaxf(mine, x[i]);
  float ours = block_max(mine);
  if (threadIdx.x == 0)
    atomicMax(top, (int)ours);
}

extern "C" void solve(const unsigned char *x, int *top, int n) {
  cudaMemset(top, 0, sizeof(int));
  brightest<<<8, 256>>>(x, top, n);
}

__global__ void one_atomic_each(const unsigned char *x, int *top,
                                int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    atomicMax(top, (int)x[i]);
}
