// Each lane adds in double, and then joins an atomic total.
#include <cuda_fp16.h>

__global__ void add_squares(const half *x, float *totals, int n) {
  if (threadIdx.x == 0)
    totals[blockIdx.x] = 0;
  __syncthreads();
  double sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    double value = (float)x[blockIdx.x * n + i];
    sum += value * value;
  }
  atomicAdd(&totals[blockIdx.x], (float)sum);
}
