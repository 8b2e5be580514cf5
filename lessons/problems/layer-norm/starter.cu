#include <math.h>

__global__ void layer_norm(const float *x, float *y, int n) {
}
