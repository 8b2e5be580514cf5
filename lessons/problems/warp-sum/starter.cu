__global__ void row_sums(const float *x, float *sums, int rows,
                         int n) {
}
