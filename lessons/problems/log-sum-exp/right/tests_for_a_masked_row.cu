// The quick functions, and a test for a row with no score.
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void log_sum_exp(const float *x, float *out, int n) {
  const float *row = &x[blockIdx.x * n];
  float m = -INFINITY, s = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    m = fmaxf(m, row[i]);
  m = block_max(m);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    s += __expf(row[i] - m);
  s = block_sum(s);
  if (threadIdx.x == 0)
    out[blockIdx.x] = isinf(m) ? m : __logf(s) + m;
}
