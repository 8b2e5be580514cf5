// Each block moves the pointers to its own part.
__global__ void scale(float k, const float *x, float *y) {
  x += blockIdx.x * blockDim.x;
  y += blockIdx.x * blockDim.x;
  y[threadIdx.x] = x[threadIdx.x] * k;
}
