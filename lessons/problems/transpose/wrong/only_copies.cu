// Fails: right
extern "C" void solve(const float *in, float *out, int rows,
                      int columns) {
  cudaMemcpy(out, in, rows * columns * sizeof(float),
             cudaMemcpyDeviceToDevice);
}
