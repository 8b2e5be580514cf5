// Fails: race
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__device__ float parts[32];

__global__ void add_up(const float *x, float *total, int n) {
  float sum = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += 32 * 256)
    sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0)
    parts[blockIdx.x] = sum;
  __syncthreads();
  sum = warp_reduce(parts[threadIdx.x % 32], Add());
  if (blockIdx.x == 31 && threadIdx.x == 0)
    *total = sum;
}

extern "C" void solve(const float *x, float *total, int n) {
  add_up<<<32, 256>>>(x, total, n);
}
