// Fails: parallel
__global__ void dot(const float *a, const float *b, float *result,
                    int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  *result = sum;
}

extern "C" void solve(const float *a, const float *b, float *result,
                      int n) {
  dot<<<1, 1>>>(a, b, result, n);
}
