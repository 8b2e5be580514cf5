// Fails: right
#include <float.h>

#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float own = -FLT_MAX, sum = 0;
  for (int i = threadIdx.x; i < n; i += 256) {
    float score = x[i], higher = fmaxf(own, score);
    sum = sum + expf(score - higher);
    own = higher;
  }
  float top = block_max(own);
  sum = block_sum(sum * expf(own - top));
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = expf(x[i] - top) / sum;
}
