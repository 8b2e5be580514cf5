#include <float.h>
#include <math.h>

__global__ void softmax(const float *x, float *y, int n) {
}
