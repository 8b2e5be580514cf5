#include <float.h>
#include <math.h>

const int THREADS = 256, MOST_BLOCKS = 256;

// A maximum, and the sum of exp(x - top) over the same scores.
struct Part {
  float top, sum;
};

__device__ Part join(Part a, Part b) {
  float top = fmaxf(a.top, b.top);
  return {top,
          a.sum * expf(a.top - top) + b.sum * expf(b.top - top)};
}

// Gives every thread the whole block's part.
__device__ Part join_block(Part own) {
  __shared__ Part parts[THREADS];
  int t = threadIdx.x;
  parts[t] = own;
  __syncthreads();
  for (int d = THREADS / 2; d > 0; d /= 2) {
    if (t < d)
      parts[t] = join(parts[t], parts[t + d]);
    __syncthreads();
  }
  return parts[0];
}

__global__ void measure(const float *x, Part *parts, int n) {
  int first = blockIdx.x * THREADS + threadIdx.x;
  Part own = {-FLT_MAX, 0};
  for (int i = first; i < n; i += gridDim.x * THREADS)
    own = join(own, {x[i], 1});
  own = join_block(own);
  if (threadIdx.x == 0)
    parts[blockIdx.x] = own;
}

__global__ void divide(const float *x, const Part *parts, float *y,
                       int n) {
  int t = threadIdx.x, first = blockIdx.x * THREADS + t;
  Part empty = {-FLT_MAX, 0};
  Part all = join_block(t < gridDim.x ? parts[t] : empty);
  for (int i = first; i < n; i += gridDim.x * THREADS)
    y[i] = expf(x[i] - all.top) / all.sum;
}

extern "C" void solve(const float *x, float *y, int n) {
  int blocks = min((n + THREADS - 1) / THREADS, MOST_BLOCKS);
  Part *parts;
  cudaMalloc(&parts, blocks * sizeof(Part));
  measure<<<blocks, THREADS>>>(x, parts, n);
  divide<<<blocks, THREADS>>>(x, parts, y, n);
  cudaFree(parts);
}
