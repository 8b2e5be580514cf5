// Fails: "dim3(width, height)"
__global__ void to_grey(const unsigned char *rgb,
                        unsigned char *grey, int rows,
                        int columns) {
  int c = blockIdx.x * blockDim.x + threadIdx.x,
      r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < columns) {
    int p = r * columns + c;
    grey[p] = (77 * rgb[3 * p] + 150 * rgb[3 * p + 1] +
               29 * rgb[3 * p + 2]) /
              256;
  }
}
extern "C" void solve(const unsigned char *rgb, unsigned char *grey,
                      int rows, int columns) {
  to_grey<<<((columns + 31) / 32, (rows + 7) / 8), (32, 8)>>>(
      rgb, grey, rows, columns);
}
