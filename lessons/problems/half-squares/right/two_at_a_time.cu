// Lanes read two halves at once, from the first even address on.
#include <cuda_fp16.h>

__global__ void add_squares(const half *x, float *totals, int n) {
  int first = blockIdx.x * n, end = first + n, lane = threadIdx.x;
  const half2 *pairs = (const half2 *)x;
  float sum = 0;
  for (int i = (first + 1) / 2 + lane; i < end / 2; i += 32) {
    float2 v = __half22float2(pairs[i]);
    sum = fmaf(v.x, v.x, fmaf(v.y, v.y, sum));
  }
  int single = lane == 0 && first % 2 ? first
               : lane == 1 && end % 2 ? end - 1
                                      : -1;
  if (single >= 0)
    sum += (float)x[single] * (float)x[single];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_xor_sync(~0u, sum, d);
  if (lane == 0)
    totals[blockIdx.x] = sum;
}
