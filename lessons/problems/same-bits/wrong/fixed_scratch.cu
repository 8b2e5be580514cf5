// Fails: out-of-bounds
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
__global__ void add_up(const float *x, float *sums, int n) {
  float s = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n;
       i += gridDim.x * 256)
    s += x[i];
  s = block_sum(s);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = s;
}
extern "C" void solve(const float *x, float *total, int n) {
  int B = (n + 255) / 256;
  float *p;
  cudaMalloc(&p, 2048 * sizeof(float));
  add_up<<<B, 256>>>(x, p, n);
  add_up<<<1, 256>>>(p, total, B);
  cudaFree(p);
}
