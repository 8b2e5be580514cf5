// A grid of any size strides over the rows. Its sizes are 64 bits wide, and come first.
#include <math.h>
#include <stdint.h>
__global__ void __launch_bounds__(128) softmax(int64_t rows, int64_t cols, const float *__restrict__ src, float *__restrict__ dst) {
  __shared__ float part[4];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
    const float *x = src + r * cols;
    float top = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < cols; i += 128) top = fmaxf(top, x[i]);
    for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
    if (!lane) part[warp] = top;
    __syncthreads();
    top = fmaxf(fmaxf(part[0], part[1]), fmaxf(part[2], part[3]));
    __syncthreads();
    for (int i = threadIdx.x; i < cols; i += 128) sum += __expf(x[i] - top);
    for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    if (!lane) part[warp] = sum;
    __syncthreads();
    sum = part[0] + part[1] + part[2] + part[3];
    __syncthreads();
    for (int i = threadIdx.x; i < cols; i += 128) dst[r * cols + i] = __fdividef(__expf(x[i] - top), sum);
  }
}
