// Every thread takes the same number of turns.
__global__ void add_to(const float *x, float *y, int n) {
  int threads = gridDim.x * blockDim.x;
  for (int turn = 0; turn < (n + threads - 1) / threads; turn++) {
    int i = turn * threads + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
      y[i] = x[i] + y[i];
  }
}
