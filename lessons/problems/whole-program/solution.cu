#include <stdio.h>
#include <stdlib.h>

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
  }
}

__global__ void square(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = x[i] * x[i];
}

int main() {
  int n, threads;
  scanf("%d %d", &n, &threads);
  size_t size = n * sizeof(float);
  float *x = (float *)malloc(size), *d_x;
  for (int i = 0; i < n; i++)
    scanf("%f", &x[i]);

  check(cudaMalloc(&d_x, size));
  check(cudaMemcpy(d_x, x, size, cudaMemcpyHostToDevice));
  square<<<(n + threads - 1) / threads, threads>>>(d_x, n);
  check(cudaGetLastError());
  check(cudaMemcpy(x, d_x, size, cudaMemcpyDeviceToHost));
  check(cudaFree(d_x));

  for (int i = 0; i < n; i++)
    printf("%g\n", x[i]);
  free(x);
}
