#include <float.h>
#include <math.h>

// Gives every thread the block's maximum, or else its sum.
__device__ float combine(float value, bool maximum) {
  __shared__ float part[256];
  int t = threadIdx.x;
  __syncthreads(); // all have read the last call's result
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

__global__ void log_sum_exp(const float *x, float *out, int n) {
  x += blockIdx.x * n;
  // A finite start keeps -inf - top from being NaN.
  float top = -FLT_MAX, sum = 0;
  for (int i = threadIdx.x; i < n; i += 256)
    top = fmaxf(top, x[i]);
  top = combine(top, true);
  for (int i = threadIdx.x; i < n; i += 256)
    sum += expf(x[i] - top);
  sum = combine(sum, false);
  if (threadIdx.x == 0)
    out[blockIdx.x] = top + logf(sum);
}
