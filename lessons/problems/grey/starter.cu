__global__ void to_grey(const unsigned char *rgb,
                        unsigned char *grey, int rows,
                        int columns) {
}

extern "C" void solve(const unsigned char *rgb, unsigned char *grey,
                      int rows, int columns) {
}
