// Means that are weighted by a softmax.

// The mean position of the scores, in one pass. `steps` records the
// three running values.
extern "C" __global__ void soft_position(const float *x, float *out,
                                         float3 *steps, int n) {
  float top = -INFINITY, sum = 0, blend = 0;
  for (int i = 0; i < n; i++) {
    float higher = fmaxf(top, x[i]);
    float correction = expf(top - higher);
    float weight = expf(x[i] - higher);
    sum = sum * correction + weight;
    blend = blend * correction + weight * i;
    top = higher;
    steps[i] = {top, sum, blend}; // only for the next picture
  }
  *out = blend / sum;
}

// Attention's scores, where a query and each key have two numbers.
extern "C" __global__ void
score(const float2 *query, const float2 *keys, float *scores) {
  float2 key = keys[threadIdx.x];
  scores[threadIdx.x] =
      (query->x * key.x + query->y * key.y) / sqrtf(2);
}
