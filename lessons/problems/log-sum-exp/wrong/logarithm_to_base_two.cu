// Fails: right
#include <float.h>

#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void log_sum_exp(const float *x, float *out, int n) {
  x += blockIdx.x * n;
  float top = -FLT_MAX, sum = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    top = fmaxf(top, x[i]);
  top = block_max(top);
  for (int i = threadIdx.x; i < n; i += 256)
    sum += expf(x[i] - top);
  sum = block_sum(sum);
  if (threadIdx.x == 0)
    out[blockIdx.x] = top + log2f(sum);
}
