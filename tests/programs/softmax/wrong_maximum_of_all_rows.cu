// One maximum serves the whole matrix, so a row that lies far below another underflows.
#include <math.h>
__global__ void softmax(const float *x, float *y, int rows, int n) {
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < rows * n; i += 32) top = fmaxf(top, x[i]);
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  x += blockIdx.x * n, y += blockIdx.x * n;
  for (int i = threadIdx.x; i < n; i += 32) sum += expf(x[i] - top);
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = expf(x[i] - top) / sum;
}
