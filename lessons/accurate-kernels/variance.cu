// The variance of one value from each thread, in two ways.
#include "../../kernels/cuda/softmax/reduce.cuh"

extern "C" __global__ void variances(const float *x, float *out) {
  float value = x[threadIdx.x], n = blockDim.x;
  float mean = block_sum(value) / n;
  float shortcut = block_sum(value * value) / n - mean * mean;
  float gap = value - mean;
  float two_pass = block_sum(gap * gap) / n;
  if (threadIdx.x == 0) {
    out[0] = shortcut;
    out[1] = two_pass;
  }
}
