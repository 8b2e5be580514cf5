// Fails: "only zeros"
#include <math.h>

__device__ int code_of(float size) {
  return (size > 0.25f) + (size >= 0.75f) + (size > 1.25f) +
         (size >= 1.75f) + (size > 2.5f) + (size >= 3.5f) +
         (size > 5);
}

__global__ void quantise(const float *x, unsigned char *scales,
                         unsigned char *codes) {
  int i = blockIdx.x * 32 + threadIdx.x;
  float value = x[i], largest = fabsf(value);
  for (int d = 16; d > 0; d /= 2)
    largest =
        fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, d));
  int e = max(ilogbf(largest + (largest == 0)) - 2, -127);
  if (threadIdx.x == 0)
    scales[blockIdx.x] = e + 127;

  int code = code_of(ldexpf(fabsf(value), -e)) + 8 * (value < 0);
  int next = __shfl_down_sync(0xffffffff, code, 1);
  if (i % 2 == 0)
    codes[i / 2] = code + 16 * next;
}
