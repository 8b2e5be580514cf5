__global__ void multiply(const float *a, const float *x, float *y,
                         int rows, int columns) {
}

extern "C" void solve(const float *a, const float *x, float *y,
                      int rows, int columns) {
}
