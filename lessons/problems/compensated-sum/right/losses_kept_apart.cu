// Neumaier's sum: what is lost is added only at the end.
struct Total {
  double sum, lost;

  __device__ void add(double term) {
    double next = sum + term;
    lost += fabs(sum) >= fabs(term) ? (sum - next) + term
                                    : (term - next) + sum;
    sum = next;
  }
};

__global__ void add_rows(const double *x, double *totals, int n) {
  Total own = {0, 0};
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    own.add(x[blockIdx.x * n + i]);
  for (int d = 1; d < 32; d *= 2) {
    double sum = __shfl_xor_sync(~0u, own.sum, d);
    own.lost += __shfl_xor_sync(~0u, own.lost, d);
    own.add(sum);
  }
  if (threadIdx.x == 0)
    totals[blockIdx.x] = own.sum + own.lost;
}
