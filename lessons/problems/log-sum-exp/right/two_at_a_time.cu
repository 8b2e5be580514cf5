// The log-sum-exp of two numbers, used as a tree uses addition.
__device__ float log_add(float a, float b) {
  float high = fmaxf(a, b), low = fminf(a, b);
  return low == -INFINITY ? high : high + log1pf(expf(low - high));
}

__global__ void log_sum_exp(const float *x, float *out, int n) {
  __shared__ float part[256];
  int t = threadIdx.x;
  float own = -INFINITY;
  for (int i = t; i < n; i += 256)
    own = log_add(own, x[blockIdx.x * n + i]);
  part[t] = own;
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      part[t] = log_add(part[t], part[t + d]);
  }
  if (t == 0)
    out[blockIdx.x] = part[0];
}
