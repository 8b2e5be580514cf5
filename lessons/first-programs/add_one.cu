#include <stdio.h>
#include <stdlib.h>

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
  }
}

__global__ void add_one(int *x) {
  x[threadIdx.x] += 1;
}

int main() {
  int x[3] = {10, 20, 30}, *d_x;
  size_t size = 3 * sizeof(int);
  check(cudaMalloc(&d_x, size));
  check(cudaMemcpy(d_x, x, size, cudaMemcpyHostToDevice));
  add_one<<<1, 3>>>(d_x);
  check(cudaGetLastError());
  check(cudaMemcpy(x, d_x, size, cudaMemcpyDeviceToHost));
  check(cudaFree(d_x));
  printf("%d %d %d\n", x[0], x[1], x[2]);
}
