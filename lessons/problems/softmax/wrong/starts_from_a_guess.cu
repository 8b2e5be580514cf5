// Fails: "far below zero"
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__device__ float tops[256], sums[256];

__global__ void measure(const float *x, int n) {
  int first = blockIdx.x * 256 + threadIdx.x;
  float top = -1e9f, sum = 0;
  for (int i = first; i < n; i += gridDim.x * 256)
    top = fmaxf(top, x[i]);
  top = block_max(top);
  for (int i = first; i < n; i += gridDim.x * 256)
    sum += __expf(x[i] - top);
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    tops[blockIdx.x] = top;
    sums[blockIdx.x] = sum;
  }
}

__global__ void divide(const float *x, float *y, int parts, int n) {
  int t = threadIdx.x;
  float all = block_max(t < parts ? tops[t] : -INFINITY);
  float total =
      block_sum(t < parts ? sums[t] * __expf(tops[t] - all) : 0);
  for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256)
    y[i] = __expf(x[i] - all) / total;
}

extern "C" void solve(const float *x, float *y, int n) {
  int blocks = min((n + 255) / 256, 256);
  measure<<<blocks, 256>>>(x, n);
  divide<<<blocks, 256>>>(x, y, blocks, n);
}
