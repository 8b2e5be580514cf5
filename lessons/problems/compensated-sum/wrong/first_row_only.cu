// Fails: right
__global__ void add_rows(const double *x, double *totals, int n) {
  const double *row = x;
  double sum = 0, lost = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    double term = row[i] + lost, next = sum + term;
    lost = term - (next - sum);
    sum = next;
  }
  for (int d = 16; d > 0; d /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0)
    totals[blockIdx.x] = sum;
}
