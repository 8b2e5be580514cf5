// main makes more launches than fplab lists, one for each row.
#include <math.h>
#include <stdio.h>
__global__ void softmax(const float *x, float *y, int n) {
  x += blockIdx.x * n, y += blockIdx.x * n;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) top = fmaxf(top, x[i]);
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int i = threadIdx.x; i < n; i += 32) sum += expf((x[i] - top));
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = expf((x[i] - top)) / sum;
}
int main() {
  float *x, *y;
  cudaMalloc(&x, 40000), cudaMalloc(&y, 40000);
  cudaMemset(x, 0, 40000);
  for (int r = 0; r < 100; r++) softmax<<<1, 32>>>(x + r * 100, y + r * 100, 100);
  cudaDeviceSynchronize();
}
