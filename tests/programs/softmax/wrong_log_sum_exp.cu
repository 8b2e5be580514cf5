// It subtracts the logarithm of the sum, which a large maximum absorbs. Half goes in, and float out.
#include <cuda_fp16.h>
#include <math.h>
__device__ float warp_max(float v) {
    for (int d = 16; d; d /= 2)
        v = fmaxf(v, __shfl_xor_sync(~0u, v, d));
    return v;
}
__device__ float warp_sum(float v) {
    for (int d = 16; d; d /= 2)
        v += __shfl_xor_sync(~0u, v, d);
    return v;
}
__global__ void softmax(const __half *logits, float *probs, unsigned n) {
    if (threadIdx.x >= 32)
        return;
    float m = -INFINITY, s = 0;
    for (int i = threadIdx.x; i < n; i += 32)
        m = fmaxf(m, __half2float(logits[i]));
    m = warp_max(m);
    for (int i = threadIdx.x; i < n; i += 32)
        s += expf(__half2float(logits[i]) - m);
    float shift = m + logf(warp_sum(s));
    for (int i = threadIdx.x; i < n; i += 32)
        probs[i] = expf(__half2float(logits[i]) - shift);
}
