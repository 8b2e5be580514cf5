// Its rows are padded, and the kernel takes their pitch.
#include <math.h>
#include <stdio.h>
__global__ void softmax(const float *x, float *y, int n, int pitch) {
  x += blockIdx.x * pitch, y += blockIdx.x * pitch;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) top = fmaxf(top, x[i]);
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int i = threadIdx.x; i < n; i += 32) sum += expf((x[i] - top));
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = expf((x[i] - top)) / sum;
}
int main() {
  float *x, *y;
  size_t pitch;
  cudaMallocPitch(&x, &pitch, 400, 6), cudaMallocPitch(&y, &pitch, 400, 6);
  cudaMemset(x, 0, 6 * pitch);
  softmax<<<6, 32>>>(x, y, 100, pitch / 4);
  cudaDeviceSynchronize();
}
