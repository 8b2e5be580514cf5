// The input and the output share one allocation.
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
  cudaMalloc(&x, 800), y = x + 100;
  cudaMemset(x, 0, 400);
  softmax<<<1, 32>>>(x, y, 100);
  cudaDeviceSynchronize();
}
