// Fails: "Subtract the row's maximum"
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void log_sum_exp(const float *x, float *out, int n) {
  x += blockIdx.x * n;
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    sum += expf(x[i]);
  sum = block_sum(sum);
  if (threadIdx.x == 0)
    out[blockIdx.x] = logf(sum);
}
