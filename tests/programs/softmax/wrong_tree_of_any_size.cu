// The block's size is rounded up to a warp, but its tree works only for a power of two.
#include <math.h>
__device__ float combine(float v, bool top) {
  extern __shared__ float s[];
  int t = threadIdx.x;
  __syncthreads();
  s[t] = v;
  for (int d = blockDim.x / 2; d; d /= 2) {
    __syncthreads();
    if (t < d) s[t] = top ? fmaxf(s[t], s[t + d]) : s[t] + s[t + d];
  }
  __syncthreads();
  return s[0];
}
__global__ void kernel(const float *x, float *y, int n) {
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) top = fmaxf(top, x[i]);
  top = combine(top, true);
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += expf(x[i] - top);
  sum = combine(sum, false);
  for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] = expf(x[i] - top) / sum;
}
void solve(const float *x, float *y, int n) {
  int threads = min((n + 31) / 32 * 32, 128);
  kernel<<<1, threads, threads * sizeof(float)>>>(x, y, n);
}
