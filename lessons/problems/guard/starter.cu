__global__ void differences(const float *x, float *y, int n) {
}
