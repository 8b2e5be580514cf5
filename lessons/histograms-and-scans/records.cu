__device__ int running_max(int mine, int width) {
  __shared__ int s[1024];
  int t = threadIdx.x;
  s[t] = mine;
  for (int d = 1; d < width; d *= 2) {
    __syncthreads();
    int left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] = max(s[t], left);
  }
  return s[t];
}

// A small width stops the scan after its first rounds.
__global__ void parts(const int *x, int *y, int *tops, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int top = running_max(x[i], width);
  y[i] = top;
  if (threadIdx.x == blockDim.x - 1)
    tops[blockIdx.x] = top;
}

__global__ void finish(const int *y, const int *tops, int *result) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  result[i] =
      blockIdx.x > 0 ? max(y[i], tops[blockIdx.x - 1]) : y[i];
}

__global__ void one_barrier(const int *x, int *y) {
  __shared__ int s[1024];
  int t = threadIdx.x;
  s[t] = x[t];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (t >= d)
      s[t] = max(s[t], s[t - d]);
  }
  y[t] = s[t];
}
