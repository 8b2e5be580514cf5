__global__ void dot(const float *a, const float *b, float *result,
                    int n) {
}

extern "C" void solve(const float *a, const float *b, float *result,
                      int n) {
}
