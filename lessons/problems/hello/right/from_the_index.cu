// Both numbers are worked out from the index in the grid.
#include <stdio.h>

__global__ void hello() {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  printf("Hello from thread %u of block %u\n", i % blockDim.x,
         i / blockDim.x);
}
