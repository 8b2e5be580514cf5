// A double has enough digits for the shortcut, at these sizes.
__global__ void layer_norm(const float *x, float *y, int n) {
  __shared__ double sum, squares;
  if (threadIdx.x == 0)
    sum = squares = 0;
  __syncthreads();
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    atomicAdd(&sum, (double)x[i]);
    atomicAdd(&squares, (double)x[i] * x[i]);
  }
  __syncthreads();
  double mean = sum / n, variance = squares / n - mean * mean;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    y[i] = (x[i] - mean) / sqrt(variance + 1e-5);
}
