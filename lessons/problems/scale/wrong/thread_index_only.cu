// Fails: "Does your index use blockIdx.x"
__global__ void scale(float k, const float *x, float *y) {
  int i = threadIdx.x;
  y[i] = k * x[i];
}
