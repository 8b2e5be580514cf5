// A device function prints, and the greeting is an argument.
#include <cstdio>

__device__ void say(const char *word, int thread, int block) {
  printf("%s from thread %i of block %i\n", word, thread, block);
}

extern "C" __global__ void hello(void) {
  say("Hello", threadIdx.x, blockIdx.x);
}
