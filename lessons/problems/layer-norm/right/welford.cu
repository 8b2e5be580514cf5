// Welford's method: one pass keeps a count, a mean, and the sum of
// squared distances from that mean.
struct Moments {
  float count, mean, squares;
};

__device__ Moments join(Moments a, Moments b) {
  float count = a.count + b.count, gap = b.mean - a.mean;
  float share = count > 0 ? b.count / count : 0;
  return {count, a.mean + gap * share,
          a.squares + b.squares + gap * gap * a.count * share};
}

__global__ void layer_norm(const float *x, float *y, int n) {
  __shared__ Moments part[256];
  int t = threadIdx.x, first = blockIdx.x * n;
  Moments own = {0, 0, 0};
  for (int i = t; i < n; i += blockDim.x)
    own = join(own, {1, x[first + i], 0});
  part[t] = own;
  __syncthreads();
  for (int d = 128; d > 0; d /= 2) {
    if (t < d)
      part[t] = join(part[t], part[t + d]);
    __syncthreads();
  }
  float factor = rsqrtf(part[0].squares / n + 1e-5f);
  for (int i = t; i < n; i += blockDim.x)
    y[first + i] = (x[first + i] - part[0].mean) * factor;
}
