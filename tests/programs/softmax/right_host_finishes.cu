// The host combines the blocks' results, in a std::vector. The sizes are size_t.
#include <algorithm>
#include <cmath>
#include <vector>
namespace ops {
__global__ void measure(const float *x, float2 *parts, size_t n) {
  size_t first = (blockIdx.x * blockDim.x + threadIdx.x) * 64;
  float top = -3.4028235e38f, sum = 0;
  for (size_t i = first; i < first + 64 && i < n; i++) top = fmaxf(top, x[i]);
  for (size_t i = first; i < first + 64 && i < n; i++) sum += expf(x[i] - top);
  parts[first / 64] = make_float2(top, sum);
}
__global__ void finish(const float *x, float *y, float top, float sum, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = expf(x[i] - top) / sum;
}
void softmax(const float *d_in, float *d_out, size_t length) {
  size_t blocks = (length + 2047) / 2048;
  std::vector<float2> parts(blocks * 32);
  float2 *d_parts;
  cudaMalloc(&d_parts, parts.size() * sizeof(float2));
  measure<<<blocks, 32>>>(d_in, d_parts, length);
  cudaMemcpy(parts.data(), d_parts, parts.size() * sizeof(float2), cudaMemcpyDeviceToHost);
  float top = -INFINITY;
  double sum = 0;
  for (auto p : parts) top = std::max(top, p.x);
  for (auto p : parts) sum += p.y * std::exp((double)p.x - top);
  finish<<<(length + 127) / 128, 128>>>(d_in, d_out, top, sum, length);
  cudaFree(d_parts);
}
}
