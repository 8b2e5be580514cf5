// Kahan's sum as textbooks write it. One thread adds the parts.
__global__ void add_rows(const double *x, double *totals, int n) {
  __shared__ double part[32];
  double s = 0.0, c = 0.0;
  for (int i = threadIdx.x; i < n; i += 32) {
    double y = x[blockIdx.x * n + i] - c;
    double t = s + y;
    c = (t - s) - y;
    s = t;
  }
  part[threadIdx.x] = s;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  for (int i = 1; i < 32; i++)
    s += part[i];
  totals[blockIdx.x] = s;
}
