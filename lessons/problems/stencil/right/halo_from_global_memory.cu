// The tile has no halo, so the threads at its ends read x again.
__global__ void stencil(const float *x, float *y, int n) {
  __shared__ float s[128];
  int first = blockIdx.x * 128, i = first + threadIdx.x;
  if (i < n)
    s[threadIdx.x] = x[i];
  __syncthreads();
  if (i >= n)
    return;
  double sum = 0;
  for (int j = max(i - 3, 0); j <= min(i + 3, n - 1); j++)
    sum += j >= first && j < first + 128 ? s[j - first] : x[j];
  y[i] = sum;
}
