// One exponential for each score, and none for a masked one.
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float m = -INFINITY, s = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    float v = x[i];
    if (v > m) {
      s = s * __expf(m - v) + 1;
      m = v;
    } else if (v != -INFINITY) {
      s += __expf(v - m);
    }
  }
  float top = block_max(m);
  float factor = 1 / block_sum(s > 0 ? s * __expf(m - top) : 0);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    y[i] = __expf(x[i] - top) * factor;
}
