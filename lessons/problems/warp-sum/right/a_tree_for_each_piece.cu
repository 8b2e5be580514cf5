// Each piece of 32 values has a tree of its own.
__global__ void row_sums(const float *x, float *sums, int rows,
                         int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row < rows) {
    float total = 0;
    for (int i = threadIdx.x % 32; i < (n + 31) / 32 * 32;
         i += 32) {
      float v = i < n ? x[row * n + i] : 0;
      for (int d = 1; d <= 16; d *= 2)
        v += __shfl_up_sync(0xffffffff, v, d);
      total += __shfl_sync(0xffffffff, v, 31);
    }
    if (threadIdx.x % 32 == 0)
      sums[row] = total;
  }
}
