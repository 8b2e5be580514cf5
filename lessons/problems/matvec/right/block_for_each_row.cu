// A block takes a row, and its threads meet in a shared total.
__global__ void row_dot(const float *a, const float *x, float *y,
                        int columns) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  const float *row = a + blockIdx.x * columns;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    atomicAdd(&total, row[i] * x[i]);
  __syncthreads();
  if (threadIdx.x == 0)
    y[blockIdx.x] = total;
}

extern "C" void solve(const float *a, const float *x, float *y,
                      int rows, int columns) {
  row_dot<<<rows, 64>>>(a, x, y, columns);
}
