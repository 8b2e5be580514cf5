// A warp stores 32 positive values as whole numbers from 0 to 15.
#include "../../kernels/cuda/softmax/reduce.cuh"

__device__ float warp_max(float value) {
  return warp_reduce(value, Max());
}

extern "C" __global__ void shrink(const float *x, int *exponent,
                                  unsigned char *bytes) {
  int lane = threadIdx.x;
  int e = ilogbf(warp_max(x[lane])) - 3;
  int code = min((int)rintf(ldexpf(x[lane], -e)), 15);
  int next = __shfl_down_sync(0xffffffff, code, 1);
  if (lane % 2 == 0)
    bytes[lane / 2] = code + 16 * next;
  if (lane == 0)
    *exponent = e;
}

extern "C" __global__ void exponents(float x, int *out) {
  out[0] = ilogbf(x);
  out[1] = floorf(log2f(x));
}
