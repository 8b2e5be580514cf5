#include <float.h>
#include <math.h>

__global__ void log_sum_exp(const float *x, float *out, int n) {
}
