// An online softmax whose lanes add their sums with no correction for their own maxima.
#include <float.h>
#include <math.h>
__global__ void softmax(const float *x, float *y, int rows, int n) {
  x += blockIdx.x * n, y += blockIdx.x * n;
  float top = -FLT_MAX, sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    float higher = fmaxf(top, x[i]);
    sum = sum * expf(top - higher) + expf(x[i] - higher), top = higher;
  }
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = expf(x[i] - top) / sum;
}
