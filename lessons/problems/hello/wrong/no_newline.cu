// Fails: "must end with"
#include <stdio.h>

__global__ void hello() {
  printf("Hello from thread %d of block %d", threadIdx.x,
         blockIdx.x);
}
