// Each thread fetches its own value, and the first three fetch the
// halo too.
__global__ void stencil(const float *x, float *y, int n) {
  __shared__ float s[134];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t + 3] = i < n ? x[i] : 0.0f;
  if (t < 3) {
    s[t] = i >= 3 ? x[i - 3] : 0.0f;
    s[t + 131] = i + 128 < n ? x[i + 128] : 0.0f;
  }
  __syncthreads();
  if (i < n)
    y[i] = s[t + 3] + (s[t + 2] + s[t + 4]) +
           (s[t + 1] + s[t + 5]) + (s[t] + s[t + 6]);
}
