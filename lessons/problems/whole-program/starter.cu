#include <stdio.h>
#include <stdlib.h>

__global__ void square(float *x, int n) {
}

int main() {
}
