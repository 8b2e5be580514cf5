#include <cuda_fp16.h>

__global__ void add_squares(const half *x, float *totals, int n) {
  const half *row = x + blockIdx.x * n;
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    float value = __half2float(row[i]);
    sum += value * value;
  }
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0)
    totals[blockIdx.x] = sum;
}
