#include <math.h>

// Gives every thread the sum of all the threads' values.
__device__ float block_sum(float value) {
  __shared__ float part[256];
  int t = threadIdx.x;
  __syncthreads(); // all have read the last call's result
  part[t] = value;
  __syncthreads();
  for (int d = 128; d > 0; d /= 2) {
    if (t < d)
      part[t] += part[t + d];
    __syncthreads();
  }
  return part[0];
}

__global__ void layer_norm(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    sum += x[i];
  float mean = block_sum(sum) / n;
  for (int i = threadIdx.x; i < n; i += 256)
    squares += (x[i] - mean) * (x[i] - mean);
  float variance = block_sum(squares) / n;
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = (x[i] - mean) / sqrtf(variance + 1e-5f);
}
