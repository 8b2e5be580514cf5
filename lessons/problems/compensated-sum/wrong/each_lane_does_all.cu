// Fails: parallel
__global__ void add_rows(const double *x, double *totals, int n) {
  const double *row = x + blockIdx.x * n;
  double sum = 0, lost = 0;
  for (int i = 0; i < n; i++) {
    double term = row[i] + lost, next = sum + term;
    lost = term - (next - sum);
    sum = next;
  }
  if (threadIdx.x == 0)
    totals[blockIdx.x] = sum;
}
