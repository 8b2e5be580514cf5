// One block walks along the array. A warp's offset is found by
// subtraction.
__device__ float warp_scan(float v) {
  for (int d = 1; d < 32; d *= 2) {
    float left = __shfl_up_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 >= d)
      v += left;
  }
  return v;
}

__global__ void walk(const float *x, float *y, int n) {
  __shared__ float warps[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float carry = 0;
  for (int first = 0; first < n; first += 1024) {
    int i = first + threadIdx.x;
    float v = warp_scan(i < n ? x[i] : 0);
    if (lane == 31)
      warps[warp] = v;
    __syncthreads();
    float through = warp_scan(warps[lane]);
    v += __shfl_sync(0xffffffff, through - warps[lane], warp);
    if (i < n)
      y[i] = carry + v;
    carry += __shfl_sync(0xffffffff, through, 31);
    __syncthreads();
  }
}

void solve(const float *x, float *y, int n) {
  walk<<<1, 1024>>>(x, y, n);
}
