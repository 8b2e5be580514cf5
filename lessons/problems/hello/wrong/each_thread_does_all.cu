// Fails: "more often"
#include <stdio.h>

__global__ void hello() {
  for (int b = 0; b < gridDim.x; b++)
    for (int t = 0; t < blockDim.x; t++)
      printf("Hello from thread %d of block %d\n", t, b);
}
