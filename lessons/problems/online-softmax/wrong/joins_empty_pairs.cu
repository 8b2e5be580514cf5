// Fails: "Some threads have no value"
#include <float.h>
#include <math.h>
struct P {
  float top, sum;
};
__device__ P join(P a, P b) {
  float t = fmaxf(a.top, b.top);
  return {t, a.sum * expf(a.top - t) + b.sum * expf(b.top - t)};
}
__device__ P block_join(P v) {
  __shared__ P part[256];
  int t = threadIdx.x;
  part[t] = v;
  __syncthreads();
  for (int d = 128; d; d /= 2) {
    if (t < d)
      part[t] = join(part[t], part[t + d]);
    __syncthreads();
  }
  return part[0];
}
__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  P p = {-INFINITY, 0};
  for (int i = threadIdx.x; i < n; i += 256)
    p = join(p, {x[i], 1});
  p = block_join(p);
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = expf(x[i] - p.top) / p.sum;
}
