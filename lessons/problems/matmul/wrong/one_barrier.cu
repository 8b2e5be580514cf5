// Fails: "does not separate them"
const int TILE = 16;

// A block makes one tile of c, from tiles of a and b that it
// shares.
__global__ void multiply(const float *a, const float *b, float *c,
                         int m, int k, int n) {
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int at = 0; at < k; at += TILE) {
    a_tile[y][x] = row < m && at + x < k ? a[row * k + at + x] : 0;
    b_tile[y][x] =
        at + y < k && column < n ? b[(at + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < TILE; i++)
      sum += a_tile[y][i] * b_tile[i][x];
  }
  if (row < m && column < n)
    c[row * n + column] = sum;
}

extern "C" void solve(const float *a, const float *b, float *c,
                      int m, int k, int n) {
  dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, dim3(TILE, TILE)>>>(a, b, c, m, k, n);
}
