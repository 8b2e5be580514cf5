// A block strides along its row.
#include <stdint.h>

__global__ void shade(const uint8_t *in, uint8_t *out, int width) {
  in += blockIdx.x * width * 3;
  out += blockIdx.x * width;
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    out[x] = (in[x * 3] * 77 + in[x * 3 + 1] * 150 +
              in[x * 3 + 2] * 29) >>
             8;
}

void solve(const uint8_t *rgb, uint8_t *grey, int rows,
           int columns) {
  shade<<<rows, 64>>>(rgb, grey, columns);
  cudaDeviceSynchronize();
}
