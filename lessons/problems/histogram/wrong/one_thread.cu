// Fails: parallel
__global__ void count(const unsigned char *x, int *counts, int n) {
  for (int i = 0; i < n; i++)
    counts[x[i]]++;
}

extern "C" void solve(const unsigned char *x, int *counts, int n) {
  cudaMemset(counts, 0, 256 * sizeof(int));
  count<<<1, 1>>>(x, counts, n);
}
