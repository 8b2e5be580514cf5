// With xor every lane gets the total, and the last one stores it.
__device__ double everyone_sums(double v) {
  for (int bit = 1; bit < 32; bit <<= 1)
    v += __shfl_xor_sync(~0u, v, bit);
  return v;
}

__global__ void row_sums(const float *x, float *sums, int rows,
                         int n) {
  int lane = threadIdx.x & 31;
  int row = blockIdx.x * 4 + (threadIdx.x >> 5);
  double v = 0;
  for (int first = 0; first < n; first += warpSize)
    v += row < rows && first + lane < n ? x[row * n + first + lane]
                                        : 0;
  v = everyone_sums(v);
  if (row < rows && lane == 31)
    sums[row] = v;
}
