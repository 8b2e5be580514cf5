// Each thread leaves a double, and the host adds those.
const int BLOCKS = 16, THREADS = 64, PARTS = BLOCKS * THREADS;

__global__ void parts_of(const float *a, const float *b,
                         double *parts, int n) {
  int id = blockIdx.x * THREADS + threadIdx.x;
  double sum = 0;
  for (int i = id; i < n; i += PARTS)
    sum += (double)a[i] * b[i];
  parts[id] = sum;
}

extern "C" void solve(const float *a, const float *b, float *result,
                      int n) {
  double *parts, on_host[PARTS], sum = 0;
  cudaMalloc(&parts, sizeof on_host);
  parts_of<<<BLOCKS, THREADS>>>(a, b, parts, n);
  cudaMemcpy(on_host, parts, sizeof on_host,
             cudaMemcpyDeviceToHost);
  cudaFree(parts);
  for (double part : on_host)
    sum += part;
  float rounded = sum;
  cudaMemcpy(result, &rounded, sizeof rounded,
             cudaMemcpyHostToDevice);
}
