// Fails: on-the-device
#include <stdio.h>

__global__ void nothing() {
}

int main() {
  int n, threads;
  scanf("%d %d", &n, &threads);
  nothing<<<1, threads>>>();
  if (cudaGetLastError())
    return 1;
  for (float x; scanf("%f", &x) == 1;)
    printf("%g\n", x * x);
}
