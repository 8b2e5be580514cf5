// Thread 0 goes through the threads' results, with powers of two.
#include <float.h>

__global__ void softmax(const float *x, float *y, int n) {
  __shared__ float part[256], top, sum;
  const float LOG2E = 1.44269504f, *row = x + blockIdx.x * n;
  int t = threadIdx.x, used = min(n, 256);
  part[t] = -FLT_MAX;
  for (int i = t; i < n; i += blockDim.x)
    part[t] = max(part[t], row[i]);
  __syncthreads();
  if (t == 0) {
    top = part[0];
    for (int i = 1; i < used; i++)
      top = max(top, part[i]);
  }
  __syncthreads();
  part[t] = 0;
  for (int i = t; i < n; i += blockDim.x)
    part[t] += exp2f((row[i] - top) * LOG2E);
  __syncthreads();
  if (t == 0) {
    sum = 0;
    for (int i = 0; i < used; i++)
      sum += part[i];
  }
  __syncthreads();
  for (int i = t; i < n; i += blockDim.x)
    y[blockIdx.x * n + i] = exp2f((row[i] - top) * LOG2E) / sum;
}
