#include <float.h>
#include <math.h>

// A maximum, and the sum of exp(x - top) over the same scores.
struct Part {
  float top, sum;
};

__device__ Part join(Part a, Part b) {
  float top = fmaxf(a.top, b.top);
  return {top,
          a.sum * expf(a.top - top) + b.sum * expf(b.top - top)};
}

__global__ void softmax(const float *x, float *y, int n) {
  __shared__ Part parts[256];
  int t = threadIdx.x;
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  Part own = {-FLT_MAX, 0};
  for (int i = t; i < n; i += 256)
    own = join(own, {x[i], 1});
  parts[t] = own;
  __syncthreads();
  for (int d = 128; d > 0; d /= 2) {
    if (t < d)
      parts[t] = join(parts[t], parts[t + d]);
    __syncthreads();
  }
  for (int i = t; i < n; i += 256)
    y[i] = expf(x[i] - parts[0].top) / parts[0].sum;
}
