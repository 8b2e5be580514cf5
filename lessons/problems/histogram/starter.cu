__global__ void count(const unsigned char *x, int *counts, int n) {
}

extern "C" void solve(const unsigned char *x, int *counts, int n) {
}
