// CUDA's own conversion rounds and packs a pair.
#include <cuda_fp4.h>

__global__ void quantise(const float *x, unsigned char *scales,
                         unsigned char *codes) {
  int pair = 16 * blockIdx.x + threadIdx.x % 16, e;
  float low = x[2 * pair], high = x[2 * pair + 1];
  float largest = fmaxf(fabsf(low), fabsf(high));
  for (int d = 1; d < 16; d *= 2)
    largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, d));
  frexpf(fmaxf(largest, 0x1p-125f), &e);
  float scale = ldexpf(1, e - 3);
  if (threadIdx.x < 16)
    codes[pair] = __nv_cvt_float2_to_fp4x2(
        make_float2(low / scale, high / scale), __NV_E2M1,
        cudaRoundNearest);
  if (threadIdx.x == 31)
    scales[blockIdx.x] = e + 124;
}
