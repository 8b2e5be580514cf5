// Each kernel turns a square of n by n clockwise. The blocks are
// square too, and fit it exactly.
__global__ void reading_rows(const int *in, int *out, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  out[column * n + n - 1 - row] = in[row * n + column];
}

__global__ void writing_rows(const int *in, int *out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  out[column * n + n - 1 - row] = in[row * n + column];
}

__global__ void by_tiles(const int *in, int *out, int n) {
  __shared__ int tile[32][32];
  int x = threadIdx.x, y = threadIdx.y, size = blockDim.x;
  int top = blockIdx.y * size, left = blockIdx.x * size;
  tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  int new_top = left, new_left = n - size - top;
  out[(new_top + y) * n + new_left + x] = tile[size - 1 - x][y];
}
