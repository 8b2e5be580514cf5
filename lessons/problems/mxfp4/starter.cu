#include <math.h>

__global__ void quantise(const float *x, unsigned char *scales,
                         unsigned char *codes) {
}
