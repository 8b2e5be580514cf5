// Each lane takes its own keys, and keeps all 32 columns for them.
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void attend(const float *query, const float *keys,
                       const float *values, float *out, int n) {
  float m = -1e30f, s = 0, columns[32] = {};
  for (int i = threadIdx.x; i < n; i += 32) {
    float score = 0;
    for (int j = 0; j < 32; j++)
      score = fmaf(query[j], keys[32 * i + j], score);
    score /= sqrtf(32.0f);
    float next = fmaxf(m, score), old = expf(m - next),
          w = expf(score - next);
    for (int j = 0; j < 32; j++)
      columns[j] = columns[j] * old + w * values[32 * i + j];
    s = s * old + w;
    m = next;
  }
  float factor = expf(m - warp_reduce(m, Max()));
  s = warp_reduce(s * factor, Add());
  for (int j = 0; j < 32; j++) {
    float total = warp_reduce(columns[j] * factor, Add());
    if (threadIdx.x == j)
      out[j] = total / s;
  }
}
