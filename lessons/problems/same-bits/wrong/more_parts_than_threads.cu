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
__global__ void add_up(const float *x, float *sums, int n) {
  float s = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n;
       i += gridDim.x * 256)
    s += x[i];
  s = block_sum(s);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = s;
}
__global__ void finish(const float *p, float *total, int b) {
  int t = threadIdx.x;
  float s = block_sum(t < b ? p[t] : 0);
  if (t == 0)
    *total = s;
}
extern "C" void solve(const float *x, float *total, int n) {
  int B = (n + 2047) / 2048;
  float *p;
  cudaMalloc(&p, B * sizeof(float));
  add_up<<<B, 256>>>(x, p, n);
  finish<<<1, 256>>>(p, total, B);
  cudaFree(p);
}
