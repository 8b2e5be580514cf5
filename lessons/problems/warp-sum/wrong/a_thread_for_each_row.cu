// Fails: coalesced
__global__ void row_sums(const float *x, float *sums, int rows,
                         int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[row * n + i];
  sums[row] = sum;
}
