// Fails: "one size at its limit"
const int WARPS = 4; // in a block, and each takes one row

__global__ void multiply(const float *a, const float *x, float *y,
                         int rows, int columns) {
  int row = blockIdx.x * WARPS + threadIdx.x / 32;
  int lane = threadIdx.x % 32;
  __shared__ float kept[2048];
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    kept[i] = x[i];
  __syncthreads();
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = lane; i < columns; i += 32)
    sum += a[row * columns + i] * kept[i];
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0)
    y[row] = sum;
}

extern "C" void solve(const float *a, const float *x, float *y,
                      int rows, int columns) {
  int blocks = (rows + WARPS - 1) / WARPS;
  multiply<<<blocks, 32 * WARPS>>>(a, x, y, rows, columns);
}
