// Fails: "dim3(width, height)"
__global__ void to_grey(const unsigned char *rgb,
                        unsigned char *grey, int rows,
                        int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) {
    int i = row * columns + column;
    const unsigned char *p = rgb + 3 * i;
    grey[i] = (77 * p[0] + 150 * p[1] + 29 * p[2]) / 256;
  }
}

extern "C" void solve(const unsigned char *rgb, unsigned char *grey,
                      int rows, int columns) {
  dim3 block(32, 8);
  dim3 grid((rows + 7) / 8, (columns + 31) / 32);
  to_grey<<<grid, block>>>(rgb, grey, rows, columns);
}
