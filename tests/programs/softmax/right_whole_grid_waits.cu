// One cooperative launch, whose grid comes from the occupancy.
#include <cooperative_groups.h>
#include <float.h>
namespace cg = cooperative_groups;
__device__ float tops[8 * 64], sums[8 * 64];
__global__ void fused(const float *x, float *y, int n) {
  cg::grid_group grid = cg::this_grid();
  int me = grid.thread_rank(), all = grid.size();
  float top = -FLT_MAX, sum = 0;
  for (int i = me; i < n; i += all) top = fmaxf(top, x[i]);
  for (int i = me; i < n; i += all) sum += expf(x[i] - top);
  tops[me] = top, sums[me] = sum;
  grid.sync();
  for (int k = 0; k < all; k++) top = fmaxf(top, tops[k]);
  sum = 0;
  for (int k = 0; k < all; k++) sum += sums[k] * expf(tops[k] - top);
  for (int i = me; i < n; i += all) y[i] = expf(x[i] - top) / sum;
}
void solve(const float *x, float *y, int n) {
  int each, sms;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, fused, 64, 0);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  void *args[] = {&x, &y, &n};
  cudaLaunchCooperativeKernel((void *)fused, min(each * sms, 2), 64, args);
}
