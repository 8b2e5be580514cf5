// Reductions in which each partial result is two numbers.
struct Best {
  float top; // the highest score
  int count; // how often it occurs
};

__device__ Best join(Best a, Best b) {
  float top = fmaxf(a.top, b.top);
  int from_a = a.top == top ? a.count : 0;
  int from_b = b.top == top ? b.count : 0;
  return {top, from_a + from_b};
}

extern "C" __global__ void count_best(const float *x, int *count) {
  __shared__ Best parts[4];
  int t = threadIdx.x;
  parts[t] = {x[t], 1};
  for (int d = 2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d)
      parts[t] = join(parts[t], parts[t + d]);
  }
  if (t == 0)
    *count = parts[0].count;
}

// Four lanes join softmax's pairs, and record each round.
extern "C" __global__ void rounds(const float *x, float *tops,
                                  float *sums) {
  int lane = threadIdx.x, place = lane;
  float most = x[lane], sum = 1;
  for (int d = 2;; d /= 2, place += 4) {
    tops[place] = most;
    sums[place] = sum;
    if (d == 0)
      return;
    float other = __shfl_xor_sync(0xf, most, d);
    float higher = fmaxf(most, other);
    sum *= expf(most - higher);
    sum += __shfl_xor_sync(0xf, sum, d);
    most = higher;
  }
}
