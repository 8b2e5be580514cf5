// Fails: parallel
__global__ void turn(const float *in, float *out, int rows,
                     int columns) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++)
      out[c * rows + r] = in[r * columns + c];
}

extern "C" void solve(const float *in, float *out, int rows,
                      int columns) {
  turn<<<1, 1>>>(in, out, rows, columns);
}
