// Fails: coalesced
__global__ void add_to(const float *x, float *y, int n) {
  int threads = gridDim.x * blockDim.x;
  int share = (n + threads - 1) / threads;
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * share;
  for (int i = first; i < min(first + share, n); i++)
    y[i] += x[i];
}
