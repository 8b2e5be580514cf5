// Fails: "n = 257"
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  int i = threadIdx.x;
  float top = -INFINITY, sum = 0;
  if (i < n)
    top = fmaxf(top, x[i]);
  top = block_max(top);
  if (i < n)
    sum += expf(x[i] - top);
  sum = block_sum(sum);
  if (i < n)
    y[i] = expf(x[i] - top) / sum;
}
