// Fails: misaligned
#include <cuda_fp16.h>

__global__ void add_squares(const half *x, float *totals, int n) {
  const half *row = x + blockIdx.x * n;
  float sum = 0;
  for (int i = threadIdx.x; i < n / 2; i += 32) {
    float2 v = __half22float2(((const half2 *)row)[i]);
    sum += v.x * v.x + v.y * v.y;
  }
  if (threadIdx.x == 0 && n % 2)
    sum += (float)row[n - 1] * (float)row[n - 1];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0)
    totals[blockIdx.x] = sum;
}
