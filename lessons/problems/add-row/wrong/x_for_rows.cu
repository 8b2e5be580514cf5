// Fails: right
__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns)
    a[row * columns + column] += bias[column];
}
