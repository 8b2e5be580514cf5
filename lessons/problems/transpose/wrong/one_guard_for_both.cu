// Fails: right
const int TILE = 32;

__global__ void transpose(const float *in, float *out, int rows,
                          int columns) {
  __shared__ float tile[TILE][TILE + 1];
  int x = threadIdx.x, y = threadIdx.y;
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  if (top + y < rows && left + x < columns)
    tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (top + y < rows && left + x < columns)
    out[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float *in, float *out, int rows,
                      int columns) {
  dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose<<<grid, dim3(TILE, TILE)>>>(in, out, rows, columns);
}
