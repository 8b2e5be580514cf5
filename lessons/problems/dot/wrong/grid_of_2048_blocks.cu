// Fails: "n = 1,000,000"
__device__ float block_sum(float v) {
  __shared__ float part[256];
  int t = threadIdx.x;
  __syncthreads();
  part[t] = v;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d)
      part[t] += part[t + d];
    __syncthreads();
  }
  return part[0];
}
__global__ void dot(const float *a, const float *b, float *result,
                    int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float s = block_sum(i < n ? a[i] * b[i] : 0);
  if (threadIdx.x == 0)
    atomicAdd(result, s);
}
extern "C" void solve(const float *a, const float *b, float *result,
                      int n) {
  float zero = 0;
  cudaMemcpy(result, &zero, 4, cudaMemcpyHostToDevice);
  dot<<<min((n + 255) / 256, 2048), 256>>>(a, b, result, n);
}
