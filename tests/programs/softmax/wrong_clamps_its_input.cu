// In place of subtracting a maximum, it clamps each value to where exp cannot overflow.
#include <math.h>
__global__ void softmax(const float *x, float *y, int rows, int n) {
  x += blockIdx.x * n, y += blockIdx.x * n;
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) sum += expf(fminf(fmaxf(x[i], -80), 80));
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = expf(fminf(fmaxf(x[i], -80), 80)) / sum;
}
