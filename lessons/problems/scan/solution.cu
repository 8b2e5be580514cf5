const int THREADS = 256;

// Each block scans its own part, and stores that part's total.
__global__ void scan_parts(const float *x, float *y, float *totals,
                           int n) {
  __shared__ float s[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  s[t] = i < n ? x[i] : 0;
  for (int d = 1; d < THREADS; d *= 2) {
    __syncthreads();
    float left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
  }
  if (i < n)
    y[i] = s[t];
  if (totals && t == THREADS - 1)
    totals[blockIdx.x] = s[t];
}

__global__ void add_earlier(float *y, const float *totals, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (blockIdx.x > 0 && i < n)
    y[i] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float *x, float *y, int n) {
  int blocks = (n + THREADS - 1) / THREADS;
  float *totals;
  cudaMalloc(&totals, blocks * sizeof(float));
  scan_parts<<<blocks, THREADS>>>(x, y, totals, n);
  scan_parts<<<1, THREADS>>>(totals, totals, NULL, blocks);
  add_earlier<<<blocks, THREADS>>>(y, totals, n);
  cudaFree(totals);
}
