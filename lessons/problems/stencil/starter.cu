__global__ void stencil(const float *x, float *y, int n) {
}
