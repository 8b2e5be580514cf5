// Its grid is the same for any n.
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
__global__ void measure(const float *x, P *parts, int n) {
  P p = {-FLT_MAX, 0};
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n;
       i += gridDim.x * 256)
    p = join(p, {x[i], 1});
  p = block_join(p);
  if (threadIdx.x == 0)
    parts[blockIdx.x] = p;
}
__global__ void finish(const float *x, const P *parts, float *y,
                       int n) {
  P p = {-FLT_MAX, 0};
  if (threadIdx.x < gridDim.x)
    p = parts[threadIdx.x];
  p = block_join(p);
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n;
       i += gridDim.x * 256)
    y[i] = expf(x[i] - p.top) / p.sum;
}
extern "C" void solve(const float *x, float *y, int n) {
  int B = 256;
  P *parts;
  cudaMalloc(&parts, B * sizeof(P));
  measure<<<B, 256>>>(x, parts, n);
  finish<<<B, 256>>>(x, parts, y, n);
  cudaFree(parts);
}
