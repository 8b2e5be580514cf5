#include <math.h>

__global__ void attend(const float *query, const float *keys,
                       const float *values, float *out, int n) {
}
