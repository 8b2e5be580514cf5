// Fails: race
#include "../../../../kernels/cuda/softmax/reduce.cuh"

__global__ void attend(const float *query, const float *keys,
                       const float *values, float *out, int n) {
  __shared__ float scores[5000];
  int t = threadIdx.x;
  float top = -INFINITY, sum = 0, total = 0;
  for (int i = t; i < n; i += 32) {
    float dot = 0;
    for (int j = 0; j < 32; j++)
      dot += query[j] * keys[i * 32 + j];
    scores[i] = dot * rsqrtf(32.0f);
    top = fmaxf(top, scores[i]);
  }
  top = warp_reduce(top, Max());
  for (int i = t; i < n; i += 32)
    sum += scores[i] = __expf(scores[i] - top);
  sum = warp_reduce(sum, Add());
  for (int i = 0; i < n; i++)
    total += scores[i] / sum * values[i * 32 + t];
  out[t] = total;
}
