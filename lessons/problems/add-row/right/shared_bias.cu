// The block's first row of threads fetches the bias for all.
__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
  __shared__ float part[32];
  int c = blockIdx.x * 32 + threadIdx.x;
  int r = blockIdx.y * 8 + threadIdx.y;
  if (threadIdx.y == 0 && c < columns)
    part[threadIdx.x] = bias[c];
  __syncthreads();
  if (r >= rows || c >= columns)
    return;
  a[r * columns + c] += part[threadIdx.x];
}
