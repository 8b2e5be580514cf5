// Fails: race
__global__ void add_to(const float *x, float *y, int n) {
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}
