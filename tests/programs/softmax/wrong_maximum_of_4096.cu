// The maximum looks only at the first 4,096 values.
#include <math.h>
__global__ void softmax(const float *x, float *y, int n) {
  float m = -INFINITY, s = 0;
  for (int i = 0; i < min(n, 4096); i++) m = fmaxf(m, x[i]);
  for (int i = 0; i < n; i++) s += __expf(x[i] - m);
  for (int i = 0; i < n; i++) y[i] = __expf(x[i] - m) / s;
}
