// Fails: parallel
__global__ void layer_norm(const float *x, float *y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float sum = 0, squares = 0;
  if (threadIdx.x >= n)
    return;
  for (int i = 0; i < n; i++)
    sum += x[i];
  float mean = sum / n;
  for (int i = 0; i < n; i++)
    squares += (x[i] - mean) * (x[i] - mean);
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = (x[i] - mean) / sqrtf(squares / n + 1e-5f);
}
