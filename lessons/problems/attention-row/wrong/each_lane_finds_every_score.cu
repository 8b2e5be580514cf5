// Fails: reads
#include <math.h>

__global__ void attend(const float *query, const float *keys,
                       const float *values, float *out, int n) {
  int lane = threadIdx.x;
  float top = -INFINITY, sum = 0, blend = 0;
  for (int i = 0; i < n; i++) {
    float score = 0;
    for (int j = 0; j < 32; j++)
      score += query[j] * keys[32 * i + j] / sqrtf(32);
    float higher = fmaxf(top, score);
    float correction = expf(top - higher);
    float weight = expf(score - higher);
    sum = sum * correction + weight;
    blend = blend * correction + weight * values[32 * i + lane];
    top = higher;
  }
  out[lane] = blend / sum;
}
