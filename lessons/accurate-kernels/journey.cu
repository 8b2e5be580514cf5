// The length of a journey along a line, from its stops x[0] to
// x[n].
#include "../../kernels/cuda/softmax/reduce.cuh"

// Gives every thread the length of its block's share.
__device__ float share_of(const float *x, int n) {
  float length = 0;
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    length += fabsf(x[i + 1] - x[i]);
  return block_sum(length);
}

extern "C" __global__ void with_atomics(const float *x,
                                        float *total, int *arrived,
                                        int *order, int n) {
  float part = share_of(x, n);
  if (threadIdx.x == 0) {
    atomicAdd(total, part);
    order[atomicAdd(arrived, 1)] = blockIdx.x;
  }
}

extern "C" __global__ void measure(const float *x, float *parts,
                                   int n) {
  float length = share_of(x, n);
  if (threadIdx.x == 0)
    parts[blockIdx.x] = length;
}

extern "C" __global__ void finish(const float *parts, float *total,
                                  int blocks) {
  int t = threadIdx.x;
  float sum = block_sum(t < blocks ? parts[t] : 0);
  if (t == 0)
    *total = sum;
}
