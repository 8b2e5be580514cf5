// The sum of all |a[i] - b[i]|, by two kernels and by one.
#include "../../kernels/cuda/softmax/reduce.cuh"

extern "C" __global__ void subtract(const float *a, const float *b,
                                    float *gaps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    gaps[i] = fabsf(a[i] - b[i]);
}

extern "C" __global__ void add_up(const float *gaps, float *total,
                                  int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float part = block_sum(i < n ? gaps[i] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, part);
}

extern "C" __global__ void fused(const float *a, const float *b,
                                 float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float gap = i < n ? fabsf(a[i] - b[i]) : 0;
  float sum = block_sum(gap);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}
