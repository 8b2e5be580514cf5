__global__ void add_to(const float *x, float *y, int n) {
}
