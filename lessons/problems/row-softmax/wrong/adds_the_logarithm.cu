// Fails: "must add up to 1"
#include <float.h>
#include <math.h>
__device__ float block_sum(float v) {
  __shared__ float part[256];
  int t = threadIdx.x;
  __syncthreads();
  part[t] = v;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d)
      part[t] += part[t + d];
    __syncthreads();
  }
  return part[0];
}
__device__ float block_max(float v) {
  __shared__ float part[256];
  int t = threadIdx.x;
  __syncthreads();
  part[t] = v;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d)
      part[t] = fmaxf(part[t], part[t + d]);
    __syncthreads();
  }
  return part[0];
}
__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  int t = threadIdx.x;
  float m = -INFINITY, s = 0;
  for (int i = t; i < n; i += 256)
    m = fmaxf(m, x[i]);
  m = block_max(m);
  for (int i = t; i < n; i += 256)
    s += expf(x[i] - m);
  s = block_sum(s);
  for (int i = t; i < n; i += 256)
    y[i] = expf(x[i] - (m + logf(s)));
}
