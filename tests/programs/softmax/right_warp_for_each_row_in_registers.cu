// As PyTorch does short rows: a switch picks a template, and each lane keeps its values in registers.
#include <math.h>
template <int EACH> __global__ void in_registers(float *dst, const float *src, int batch, int dim) {
  int row = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
  if (row >= batch) return;
  float v[EACH], top = -INFINITY, sum = 0;
  for (int k = 0; k < EACH; k++) {
    v[k] = lane + 32 * k < dim ? src[row * dim + lane + 32 * k] : -INFINITY;
    top = fmaxf(top, v[k]);
  }
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int k = 0; k < EACH; k++) sum += v[k] = expf(v[k] - top);
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int k = 0; k < EACH; k++)
    if (lane + 32 * k < dim) dst[row * dim + lane + 32 * k] = v[k] / sum;
}
__global__ void in_loops(float *dst, const float *src, int dim) {
  src += blockIdx.x * dim, dst += blockIdx.x * dim;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < dim; i += 32) top = fmaxf(top, src[i]);
  for (int d = 16; d; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int i = threadIdx.x; i < dim; i += 32) sum += expf(src[i] - top);
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < dim; i += 32) dst[i] = expf(src[i] - top) / sum;
}
void dispatch_softmax(float *dst, const float *src, int batch, int dim) {
  dim3 block(32, 4);
  if (dim <= 32) in_registers<1><<<(batch + 3) / 4, block>>>(dst, src, batch, dim);
  else if (dim <= 256) in_registers<8><<<(batch + 3) / 4, block>>>(dst, src, batch, dim);
  else in_loops<<<batch, 32>>>(dst, src, dim);
}
