// Each thread keeps 32 values in registers, across a grid barrier.
#include <cooperative_groups.h>
#include <float.h>

#include "../../../../kernels/cuda/softmax/reduce.cuh"

const int HELD = 32;
__device__ float2 parts[256];

__global__ void softmax(const float *x, float *y, int n) {
  int t = threadIdx.x, first = blockIdx.x * 256 * HELD + t;
  float v[HELD], top = -FLT_MAX, sum = 0;
  for (int k = 0; k < HELD; k++) {
    v[k] = first + 256 * k < n ? x[first + 256 * k] : -INFINITY;
    top = fmaxf(top, v[k]);
  }
  top = block_max(top);
  for (int k = 0; k < HELD; k++)
    sum += v[k] = __expf(v[k] - top);
  sum = block_sum(sum);
  if (t == 0)
    parts[blockIdx.x] = make_float2(top, sum);
  cooperative_groups::this_grid().sync();
  float2 part = t < gridDim.x ? parts[t] : make_float2(top, 0);
  float all = block_max(part.x);
  float factor =
      __expf(top - all) / block_sum(part.y * __expf(part.x - all));
  for (int k = 0; k < HELD; k++)
    if (first + 256 * k < n)
      y[first + 256 * k] = v[k] * factor;
}

extern "C" void solve(const float *x, float *y, int n) {
  void *arguments[] = {&x, &y, &n};
  cudaLaunchCooperativeKernel(
      (void *)softmax, (n - 1) / (256 * HELD) + 1, 256, arguments);
}
