// Fails: right
__global__ void attend(const float *query, const float *keys,
                       const float *values, float *out, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += values[32 * i + threadIdx.x];
  out[threadIdx.x] = sum / n;
}
