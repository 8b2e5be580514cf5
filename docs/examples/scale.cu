#include <stdio.h>

__global__ void twice(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = 2 * x[i];
}

int main() {
    int n = 100;
    float *d_x;
    cudaMalloc(&d_x, n);
    twice<<<1, 128>>>(d_x, n);
    cudaFree(d_x);
}
