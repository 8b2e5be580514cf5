// A throw is a number from 0 to 5.
__global__ void in_global(const int *throws, int *counts, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[throws[i]], 1);
}

__global__ void in_shared(const int *throws, int *counts, int n) {
  __shared__ int ours[6];
  int t = threadIdx.x, start = blockIdx.x * blockDim.x + t;
  if (t < 6)
    ours[t] = 0;
  __syncthreads();
  for (int i = start; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&ours[throws[i]], 1);
  __syncthreads();
  if (t < 6)
    atomicAdd(&counts[t], ours[t]);
}
