// Fails: parallel
__global__ void to_grey(const unsigned char *p, unsigned char *grey,
                        int n) {
  for (int i = 0; i < n; i++, p += 3)
    grey[i] = (77 * p[0] + 150 * p[1] + 29 * p[2]) / 256;
}

extern "C" void solve(const unsigned char *rgb, unsigned char *grey,
                      int rows, int columns) {
  to_grey<<<1, 1>>>(rgb, grey, rows * columns);
}
