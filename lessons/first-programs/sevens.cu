#include <stdio.h>

__global__ void sevens() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  printf("%d x 7 = %d\n", i, i * 7);
}

int main() {
  sevens<<<1, 4>>>();
  cudaDeviceSynchronize();
}
