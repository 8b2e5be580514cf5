// Fails: "other bits"
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void add_up(const float *x, float *total, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

extern "C" void solve(const float *x, float *total, int n) {
  cudaMemset(total, 0, sizeof(float));
  add_up<<<(n + 4095) / 4096, 1024>>>(x, total, n);
}
