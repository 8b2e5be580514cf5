// A thread takes a row, and the block reads `a` through a tile.
__global__ void multiply(const float *a, const float *x, float *y,
                         int rows, int columns) {
  __shared__ float tile[32][33], piece[32];
  int t = threadIdx.x, top = blockIdx.x * 32;
  float sum = 0;
  for (int at = 0; at < columns; at += 32) {
    int width = min(32, columns - at);
    if (t < width) {
      piece[t] = x[at + t];
      for (int r = 0; r < 32 && top + r < rows; r++)
        tile[r][t] = a[(top + r) * columns + at + t];
    }
    __syncthreads();
    for (int i = 0; i < width && top + t < rows; i++)
      sum = fmaf(tile[t][i], piece[i], sum);
    __syncthreads();
  }
  if (top + t < rows)
    y[top + t] = sum;
}

extern "C" void solve(const float *a, const float *x, float *y,
                      int rows, int columns) {
  multiply<<<(rows + 31) / 32, 32>>>(a, x, y, rows, columns);
}
