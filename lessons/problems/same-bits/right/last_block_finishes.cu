// One launch. The block that ends last adds the parts, in order.
#include "../../../../kernels/cuda/softmax/reduce.cuh"

const int BLOCKS = 32;
__device__ float parts[BLOCKS];
__device__ unsigned ended;

__global__ void add_up(const float *x, float *total, int n) {
  float sum = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n;
       i += BLOCKS * 256)
    sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x > 0)
    return;
  parts[blockIdx.x] = sum;
  __threadfence();
  if (atomicInc(&ended, BLOCKS - 1) < BLOCKS - 1)
    return;
  __threadfence();
  sum = 0;
  for (int block = 0; block < BLOCKS; block++)
    sum += parts[block];
  *total = sum;
}

extern "C" void solve(const float *x, float *total, int n) {
  add_up<<<BLOCKS, 256>>>(x, total, n);
}
