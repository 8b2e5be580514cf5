// Fails: "only to lane 0"
#include <math.h>

__global__ void attend(const float *query, const float *keys,
                       const float *values, float *out, int n) {
  int lane = threadIdx.x;
  float own = query[lane] / sqrtf(32);
  float top = -INFINITY, sum = 0, blend = 0;
  for (int i = 0; i < n; i++) {
    float score = own * keys[32 * i + lane];
    for (int d = 16; d > 0; d /= 2)
      score += __shfl_down_sync(0xffffffff, score, d);
    float higher = fmaxf(top, score);
    float correction = expf(top - higher);
    float weight = expf(score - higher);
    sum = sum * correction + weight;
    blend = blend * correction + weight * values[32 * i + lane];
    top = higher;
  }
  out[lane] = blend / sum;
}
