// N counts the rows here, and C is their length. The output comes first.
#include <math.h>
__global__ void softmax_forward_kernel(float *out, const float *inp, int N, int C) {
  extern __shared__ float shared[];
  int t = threadIdx.x;
  const float *x = inp + blockIdx.x * C;
  float *y = out + blockIdx.x * C, top = -INFINITY, sum = 0;
  for (int i = t; i < C; i += blockDim.x) top = fmaxf(top, x[i]);
  shared[t] = top;
  for (int d = blockDim.x / 2; d; d /= 2) {
    __syncthreads();
    if (t < d) shared[t] = fmaxf(shared[t], shared[t + d]);
  }
  __syncthreads();
  top = shared[0];
  __syncthreads();
  for (int i = t; i < C; i += blockDim.x) sum += y[i] = expf(x[i] - top);
  shared[t] = sum;
  for (int d = blockDim.x / 2; d; d /= 2) {
    __syncthreads();
    if (t < d) shared[t] += shared[t + d];
  }
  __syncthreads();
  for (int i = t; i < C; i += blockDim.x) y[i] /= shared[0];
}
