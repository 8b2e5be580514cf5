// Tiles of 32, in which each thread keeps four sums.
#define T 32

__global__ void product(const float *a, const float *b, float *c,
                        int m, int k, int n) {
  __shared__ float left[T][T], right[T][T];
  int x = threadIdx.x, top = blockIdx.y * T, j = blockIdx.x * T + x;
  float sums[4] = {};
  for (int at = 0; at < k; at += T) {
    __syncthreads();
    for (int y = threadIdx.y; y < T; y += 8) {
      left[y][x] = right[y][x] = 0;
      if (top + y < m && at + x < k)
        left[y][x] = a[(top + y) * k + at + x];
      if (at + y < k && j < n)
        right[y][x] = b[(at + y) * n + j];
    }
    __syncthreads();
    for (int i = 0; i < min(T, k - at); i++)
      for (int own = 0; own < 4; own++)
        sums[own] += left[threadIdx.y + 8 * own][i] * right[i][x];
  }
  for (int own = 0; own < 4; own++) {
    int row = top + threadIdx.y + 8 * own;
    if (row < m && j < n)
      c[row * n + j] = sums[own];
  }
}

void solve(const float *a, const float *b, float *c, int m, int k,
           int n) {
  dim3 grid((n - 1) / T + 1, (m - 1) / T + 1);
  product<<<grid, dim3(T, 8)>>>(a, b, c, m, k, n);
}
