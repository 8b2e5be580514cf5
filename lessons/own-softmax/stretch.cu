// Stretches values so that they run from 0 to 1.

// Gives every thread the largest of all the threads' values.
__device__ float block_max(float value) {
  __shared__ float part[256];
  int t = threadIdx.x;
  __syncthreads(); // all have read the last call's result
  part[t] = value;
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      part[t] = fmaxf(part[t], part[t + d]);
  }
  __syncthreads();
  return part[0];
}

__device__ float block_min(float value) {
  return -block_max(-value);
}

// One block takes each row.
extern "C" __global__ void stretch(const float *x, float *y,
                                   int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float low = INFINITY, high = -INFINITY;
  for (int i = threadIdx.x; i < n; i += 256) {
    low = fminf(low, x[i]);
    high = fmaxf(high, x[i]);
  }
  low = block_min(low);
  high = block_max(high);
  for (int i = threadIdx.x; i < n; i += 256)
    y[i] = (x[i] - low) / (high - low);
}

// Many blocks share one row, whose largest value is to become 1.
extern "C" __global__ void measure(const float *x, float *parts,
                                   int n) {
  float most = -INFINITY;
  int first = blockIdx.x * 256 + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * 256)
    most = fmaxf(most, x[i]);
  most = block_max(most);
  if (threadIdx.x == 0)
    parts[blockIdx.x] = most;
}

extern "C" __global__ void divide_by_maximum(const float *x,
                                             const float *parts,
                                             float *y, int n) {
  int t = threadIdx.x, start = blockIdx.x * 256 + t;
  float top = block_max(t < gridDim.x ? parts[t] : -INFINITY);
  for (int i = start; i < n; i += gridDim.x * 256)
    y[i] = x[i] / top;
}
