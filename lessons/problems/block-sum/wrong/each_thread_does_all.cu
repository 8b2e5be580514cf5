// Fails: parallel
__global__ void block_sums(const float *x, float *sums, int n) {
  float sum = 0;
  for (int i = blockIdx.x * 256; i < n && i / 256 == blockIdx.x;
       i++)
    sum += x[i];
  sums[blockIdx.x] = sum;
}
