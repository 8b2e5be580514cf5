#include <cuda_fp16.h>

__global__ void add_squares(const half *x, float *totals, int n) {
}
