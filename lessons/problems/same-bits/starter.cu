__global__ void add_up(const float *x, float *sums, int n) {
}

extern "C" void solve(const float *x, float *total, int n) {
}
