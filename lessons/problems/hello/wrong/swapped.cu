// Fails: "did not print"
#include <stdio.h>

__global__ void hello() {
  printf("Hello from thread %d of block %d\n", blockIdx.x,
         threadIdx.x);
}
