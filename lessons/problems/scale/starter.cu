__global__ void scale(float k, const float *x, float *y) {
}
