// The rounds go to and fro between two arrays in global memory.
#include <utility>

__global__ void one_round(const float *in, float *out, int d,
                          int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i >= d ? in[i] + in[i - d] : in[i];
}

extern "C" void solve(const float *x, float *y, int n) {
  float *room;
  cudaMalloc(&room, 2 * n * sizeof(float));
  float *a = room, *b = room + n;
  cudaMemcpy(a, x, n * sizeof(float), cudaMemcpyDeviceToDevice);
  for (int d = 1; d < n; d *= 2) {
    one_round<<<(n + 511) / 512, 512>>>(a, b, d, n);
    std::swap(a, b);
  }
  cudaMemcpy(y, a, n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaFree(room);
}
