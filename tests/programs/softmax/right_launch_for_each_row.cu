// main launches a kernel of one row for each row, on a moved pointer, and in two streams.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
__global__ void softmax_row(const float *x, float *y, int n) {
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) top = fmaxf(top, x[i]);
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int i = threadIdx.x; i < n; i += 32) sum += expf(x[i] - top);
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = expf(x[i] - top) / sum;
}
int main() {
  const int rows = 4, n = 100;
  float h[rows * n], *x, *y;
  for (int i = 0; i < rows * n; i++) h[i] = rand() % 100 / 10.0f;
  cudaMalloc(&x, sizeof h), cudaMalloc(&y, sizeof h);
  cudaMemcpy(x, h, sizeof h, cudaMemcpyHostToDevice);
  cudaStream_t streams[2];
  cudaStreamCreate(streams), cudaStreamCreate(streams + 1);
  for (int r = 0; r < rows; r++) softmax_row<<<1, 32, 0, streams[r % 2]>>>(x + r * n, y + r * n, n);
  cudaDeviceSynchronize();
  cudaMemcpy(h, y, sizeof h, cudaMemcpyDeviceToHost);
  printf("%f\n", h[0]);
}
