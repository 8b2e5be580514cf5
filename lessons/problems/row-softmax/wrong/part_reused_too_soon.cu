// Fails: race
#include <math.h>

__device__ float combine(float value, bool maximum) {
  __shared__ float part[256];
  int t = threadIdx.x;
  part[t] = value;
  __syncthreads();
  for (int d = 128; d > 0; d /= 2) {
    if (t < d)
      part[t] = maximum ? fmaxf(part[t], part[t + d])
                        : part[t] + part[t + d];
    __syncthreads();
  }
  return part[0];
}

__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    top = fmaxf(top, x[i]);
  top = combine(top, true);
  for (int i = threadIdx.x; i < n; i += 256)
    sum += expf(x[i] - top);
  sum = combine(sum, false);
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = expf(x[i] - top) / sum;
}
