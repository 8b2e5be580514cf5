// The picture is one long row of uchar3, and these floats are
// exact.
__global__ void convert(const uchar3 *pixels, unsigned char *grey,
                        int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  uchar3 p = pixels[i];
  grey[i] =
      floorf((77.0f * p.x + 150.0f * p.y + 29.0f * p.z) / 256);
}

extern "C" void solve(const unsigned char *rgb, unsigned char *grey,
                      int rows, int columns) {
  int n = rows * columns;
  convert<<<n / 256 + 1, 256>>>((const uchar3 *)rgb, grey, n);
}
