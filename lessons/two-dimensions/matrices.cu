__global__ void products(int *a, int rows, int columns) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns)
    a[row * columns + column] = (row + 1) * (column + 1);
}

__global__ void x_for_columns(int *a, int columns) {
  int column = threadIdx.x, row = threadIdx.y;
  a[row * columns + column] = 1;
}

__global__ void x_for_rows(int *a, int columns) {
  int row = threadIdx.x, column = threadIdx.y;
  a[row * columns + column] = 1;
}

__global__ void strided(float *out, int stride) {
  __shared__ float s[32 * 40];
  s[threadIdx.x * stride] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[(31 - threadIdx.x) * stride];
}
