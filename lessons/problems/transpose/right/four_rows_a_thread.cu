// A block of 32 × 8 moves a tile of 32 × 32. The index is mixed
// with ^, in place of a spare column.
__global__ void turn(const float *in, float *out, int rows,
                     int columns) {
  __shared__ float tile[32 * 32];
  int x = threadIdx.x, left = blockIdx.x * 32,
      top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + y < rows && left + x < columns)
      tile[y * 32 + (x ^ y)] = in[(top + y) * columns + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (left + y < columns && top + x < rows)
      out[(left + y) * rows + top + x] = tile[x * 32 + (y ^ x)];
}

extern "C" void solve(const float *in, float *out, int rows,
                      int columns) {
  dim3 grid((columns + 31) / 32, (rows + 31) / 32);
  turn<<<grid, dim3(32, 8)>>>(in, out, rows, columns);
}
