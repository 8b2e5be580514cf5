// Fails: out-of-bounds
__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < columns)
    a[row * columns + column] += bias[column];
}
