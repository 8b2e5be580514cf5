#include <float.h>
#include <math.h>

extern "C" void solve(const float *x, float *y, int n) {
}
