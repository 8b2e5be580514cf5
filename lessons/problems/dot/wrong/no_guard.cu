// Fails: out-of-bounds
#define THREADS 128

__global__ void dot(const float *a, const float *b, float *result,
                    int n) {
  __shared__ float part[THREADS];
  int t = threadIdx.x, i = blockIdx.x * THREADS + t;
  part[t] = a[i] * b[i];
  for (int d = THREADS / 2; d > 0; d >>= 1) {
    __syncthreads();
    if (t < d)
      part[t] += part[t + d];
  }
  if (t == 0)
    atomicAdd(result, part[0]);
}

void solve(const float *a, const float *b, float *result, int n) {
  float zero = 0;
  cudaMemcpy(result, &zero, sizeof zero, cudaMemcpyHostToDevice);
  dot<<<(n - 1) / THREADS + 1, THREADS>>>(a, b, result, n);
}
