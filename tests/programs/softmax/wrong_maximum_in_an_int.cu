// The maximum is an int, which is near enough until a value passes 2^31.
#include <math.h>
__global__ void softmax(const float *x, float *y, int n) {
  float m = -INFINITY, s = 0;
  for (int i = 0; i < n; i++) m = fmaxf(m, x[i]);
  int top = m;
  for (int i = 0; i < n; i++) s += __expf(x[i] - top);
  for (int i = 0; i < n; i++) y[i] = __expf(x[i] - top) / s;
}
