// Fails: right
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void layer_norm(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    sum += x[i];
  float mean = block_sum(sum) / n;
  for (int i = threadIdx.x; i < n; i += 256)
    squares += (x[i] - mean) * (x[i] - mean);
  float variance = block_sum(squares) / (n - 1);
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = (x[i] - mean) / sqrtf(variance + 1e-5f);
}
