// The launcher leaves out the rows of the last, partial block.
#include <cuda_bf16.h>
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
template <typename T> __global__ void softmax_rows(T *y, const T *x, int rows, int cols) {
    int r = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (r >= rows)
        return;
    x += r * cols, y += r * cols;
    float m = -INFINITY, s = 0;
    for (int i = lane; i < cols; i += 32)
        m = fmaxf(m, (float)x[i]);
    m = warp_max(m);
    for (int i = lane; i < cols; i += 32) {
        float e = expf((float)x[i] - m);
        y[i] = (T)e;
        s += e;
    }
    s = warp_sum(s);
    for (int i = lane; i < cols; i += 32)
        y[i] = (T)((float)y[i] / s);
}
static void launch_softmax(__nv_bfloat16 *out, const __nv_bfloat16 *in, int rows, int cols,
                           cudaStream_t stream = 0) {
    softmax_rows<<<max(rows / 4, 1), 128, 0, stream>>>(out, in, rows, cols);
}
