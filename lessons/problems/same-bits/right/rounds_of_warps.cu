// Each launch turns 32 values into one, until one is left.
__global__ void shrink(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i < n ? in[i] : 0;
  for (int d = 1; d < 32; d *= 2)
    v += __shfl_xor_sync(~0u, v, d);
  if (i % 32 == 0 && i < n)
    out[i / 32] = v;
}

void solve(const float *x, float *total, int n) {
  float *room;
  cudaMalloc(&room, (n / 16 + 8) * sizeof(float));
  for (float *next = room; n > 32; next += n) {
    shrink<<<(n + 127) / 128, 128>>>(x, next, n);
    x = next;
    n = (n + 31) / 32;
  }
  shrink<<<1, 32>>>(x, total, n);
  cudaFree(room);
}
