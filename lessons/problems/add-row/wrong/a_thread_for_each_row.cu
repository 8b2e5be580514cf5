// Fails: coalesced
__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
  int row = blockIdx.y * 8 + threadIdx.x;
  if (blockIdx.x == 0 && threadIdx.y == 0 && threadIdx.x < 8 &&
      row < rows)
    for (int column = 0; column < columns; column++)
      a[row * columns + column] += bias[column];
}
