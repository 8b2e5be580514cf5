// Fails: parallel
__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row == 0 && column == 0)
    for (int i = 0; i < rows * columns; i++)
      a[i] += bias[i % columns];
}
