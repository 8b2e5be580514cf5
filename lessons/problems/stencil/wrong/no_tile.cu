// Fails: reads
__global__ void stencil(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = i - 3; j <= i + 3; j++)
    if (j >= 0 && j < n)
      sum += x[j];
  if (i < n)
    y[i] = sum;
}
