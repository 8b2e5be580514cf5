// Fails: registers
__global__ void row_sums(const float *x, float *sums, int rows,
                         int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int row = thread / 32, lane = thread % 32;
  if (row >= rows)
    return; // all the lanes of this warp leave together

  float sum = 0;
  for (int i = lane; i < n; i += 32)
    sum += x[row * n + i];
  if (lane == 0)
    sums[row] = 0;
  __syncwarp();
  atomicAdd(&sums[row], sum);
}
