// Managed memory needs no copies. The error goes to the standard
// output.
#include <stdio.h>

__global__ void square(const float *x, float *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    y[i] = x[i] * x[i];
}

int main(void) {
  int n, threads;
  float *x;
  scanf("%d%d", &n, &threads);
  cudaMallocManaged(&x, 2 * n * sizeof *x);
  for (int i = 0; i < n; i++)
    scanf("%f", x + i);
  square<<<4, threads>>>(x, x + n, n);
  if (cudaPeekAtLastError() || cudaDeviceSynchronize()) {
    printf("The launch failed.\n");
    return 1;
  }
  for (int i = 0; i < n; i++)
    printf("%.8e\n", x[n + i]);
  cudaFree(x);
  return 0;
}
