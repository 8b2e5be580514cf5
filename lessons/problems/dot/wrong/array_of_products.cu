// Fails: fused
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void multiply(const float *a, const float *b,
                         float *products, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    products[i] = a[i] * b[i];
}

__global__ void add_up(const float *x, float *total, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    sum += x[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0)
    *total = sum;
}

extern "C" void solve(const float *a, const float *b, float *result,
                      int n) {
  float *products;
  cudaMalloc(&products, n * sizeof(float));
  multiply<<<(n + 255) / 256, 256>>>(a, b, products, n);
  add_up<<<1, 256>>>(products, result, n);
  cudaFree(products);
}
