// Fails: "other bits"
__device__ double wide;

__global__ void add_up(const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&wide, (double)x[i]);
}

__global__ void finish(float *total) {
  *total = wide;
  wide = 0;
}

extern "C" void solve(const float *x, float *total, int n) {
  add_up<<<(n + 255) / 256, 256>>>(x, n);
  finish<<<1, 1>>>(total);
}
