// Each block has one unbroken part, and its threads stride through
// it.
__global__ void add_to(const float *x, float *y, int n) {
  int share = (n + gridDim.x - 1) / gridDim.x;
  int end = min(n, (int)(blockIdx.x + 1) * share);
  int i = blockIdx.x * share + threadIdx.x;
  while (i < end) {
    y[i] += x[i];
    i += blockDim.x;
  }
}
