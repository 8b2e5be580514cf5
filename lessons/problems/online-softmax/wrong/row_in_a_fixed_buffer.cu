// Fails: out-of-bounds
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  __shared__ float kept[12000];
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    top = fmaxf(top, kept[i] = x[i]);
  top = block_max(top);
  for (int i = threadIdx.x; i < n; i += 256)
    sum += expf(kept[i] - top);
  sum = block_sum(sum);
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = expf(kept[i] - top) / sum;
}
