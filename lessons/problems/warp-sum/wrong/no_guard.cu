// Fails: out-of-bounds
__global__ void row_sums(const float *x, float *sums, int rows,
                         int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int row = thread / 32, lane = thread % 32;

  float sum = 0;
  for (int i = lane; i < n; i += 32)
    sum += x[row * n + i];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0)
    sums[row] = sum;
}
