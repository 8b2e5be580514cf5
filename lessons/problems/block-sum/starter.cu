__global__ void block_sums(const float *x, float *sums, int n) {
}
