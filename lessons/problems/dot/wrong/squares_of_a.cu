// Fails: right
__global__ void dot(const float *a, const float *b, float *result,
                    int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * a[i];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x % 32 == 0)
    atomicAdd(result, sum);
}

extern "C" void solve(const float *a, const float *b, float *result,
                      int n) {
  int blocks = min((n + 255) / 256, 128);
  cudaMemset(result, 0, sizeof(float));
  dot<<<blocks, 256>>>(a, b, result, n);
}
