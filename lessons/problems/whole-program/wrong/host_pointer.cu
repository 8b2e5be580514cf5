// Fails: host-pointer
#include <stdio.h>

__global__ void square(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = x[i] * x[i];
}

int main() {
  int n, threads;
  float x[5000], *d_x;
  scanf("%d %d", &n, &threads);
  for (int i = 0; i < n; i++)
    scanf("%f", &x[i]);
  cudaMalloc(&d_x, n * 4);
  cudaMemcpy(d_x, x, n * 4, cudaMemcpyHostToDevice);
  square<<<(n + threads - 1) / threads, threads>>>(x, n);
  if (cudaGetLastError())
    return 1;
  cudaMemcpy(x, d_x, n * 4, cudaMemcpyDeviceToHost);
  cudaFree(d_x);
  for (int i = 0; i < n; i++)
    printf("%g\n", x[i]);
}
