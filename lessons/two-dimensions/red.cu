__global__ void take_red(const unsigned char *rgb,
                         unsigned char *red, int rows,
                         int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns)
    red[row * columns + column] = rgb[3 * (row * columns + column)];
}

extern "C" void solve(const unsigned char *rgb, unsigned char *red,
                      int rows, int columns) {
  dim3 block(32, 8);
  dim3 grid((columns + 31) / 32, (rows + 7) / 8);
  take_red<<<grid, block>>>(rgb, red, rows, columns);
}
