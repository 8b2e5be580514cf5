// The areas of rectangles whose sides are halves, in two ways.
#include <cuda_fp16.h>

extern "C" __global__ void areas(const half *w, const half *h,
                                 float *late, float *early) {
  int i = threadIdx.x;
  late[i] = __half2float(w[i] * h[i]);
  early[i] = __half2float(w[i]) * __half2float(h[i]);
}
