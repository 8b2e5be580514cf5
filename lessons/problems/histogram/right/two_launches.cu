// Each block stores its own counts, and a second launch adds them
// up.
#define BLOCKS 24

__device__ unsigned parts[BLOCKS][256];

__global__ void tally(const unsigned char *x, int n) {
  extern __shared__ unsigned bins[];
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    bins[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += BLOCKS * blockDim.x)
    atomicAdd(bins + x[i], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    parts[blockIdx.x][b] = bins[b];
}

__global__ void gather(int *counts) {
  int total = 0;
  for (int block = 0; block < BLOCKS; block++)
    total += parts[block][threadIdx.x];
  counts[threadIdx.x] = total;
}

extern "C" void solve(const unsigned char *x, int *counts, int n) {
  tally<<<BLOCKS, 96, 1024>>>(x, n);
  gather<<<1, 256>>>(counts);
}
