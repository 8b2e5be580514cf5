// Fails: out-of-bounds
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void layer_norm(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  __shared__ float kept[8192];
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    sum += kept[i] = x[i];
  float mean = block_sum(sum) / n;
  for (int i = threadIdx.x; i < n; i += 256)
    squares += (kept[i] - mean) * (kept[i] - mean);
  float variance = block_sum(squares) / n;
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = (kept[i] - mean) / sqrtf(variance + 1e-5f);
}
