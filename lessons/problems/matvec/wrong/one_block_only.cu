// Fails: "one size above"
__global__ void multiply(const float *a, const float *x, float *y,
                         int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = 0; i < columns; i++)
    sum += a[row * columns + i] * x[i];
  y[row] = sum;
}

extern "C" void solve(const float *a, const float *x, float *y,
                      int rows, int columns) {
  multiply<<<1, 1024>>>(a, x, y, rows, columns);
}
