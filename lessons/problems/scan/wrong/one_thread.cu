// Fails: parallel
__global__ void walk(const float *x, float *y, int n) {
  float total = 0;
  for (int i = 0; i < n; i++)
    y[i] = total += x[i];
}

extern "C" void solve(const float *x, float *y, int n) {
  walk<<<1, 1>>>(x, y, n);
}
