// Three launches. The maximum is an atomicMax on bits that are mapped so as to keep their order.
#include <cuda_runtime.h>
__device__ unsigned ordered(float v) { unsigned b = __float_as_uint(v); return b >> 31 ? ~b : b | 1u << 31; }
__device__ float plain(unsigned b) { return __uint_as_float(b >> 31 ? b & ~(1u << 31) : ~b); }
struct Totals { unsigned top; double sum; };
__global__ void find_top(const float *in, Totals *t, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicMax(&t->top, ordered(in[i]));
}
__global__ void add_up(const float *in, Totals *t, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(&t->sum, (double)expf(in[i] - plain(t->top)));
}
__global__ void share(const float *in, float *out, const Totals *t, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) out[i] = expf(in[i] - plain(t->top)) / (float)t->sum;
}
extern "C" void solve(const float *input, float *output, int N) {
  Totals *t;
  cudaMallocAsync(&t, sizeof *t, 0);
  cudaMemsetAsync(t, 0, sizeof *t);
  int blocks = (N + 255) / 256;
  find_top<<<blocks, 256>>>(input, t, N);
  add_up<<<blocks, 256>>>(input, t, N);
  share<<<blocks, 256>>>(input, output, t, N);
  cudaFreeAsync(t, 0);
}
