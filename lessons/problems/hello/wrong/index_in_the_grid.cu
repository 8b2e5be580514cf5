// Fails: "thread 0 of block 1"
#include <stdio.h>

__global__ void hello() {
  printf("Hello from thread %d of block %d\n",
         blockIdx.x * blockDim.x + threadIdx.x, blockIdx.x);
}
