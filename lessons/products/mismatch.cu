// How far each row of a matrix is from x, in two ways.
extern "C" __global__ void by_thread(const float *a, const float *x,
                                     float *worst, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float most = 0;
  for (int i = 0; i < columns; i++)
    most = fmaxf(most, fabsf(a[row * columns + i] - x[i]));
  worst[row] = most;
}

extern "C" __global__ void by_warp(const float *a, const float *x,
                                   float *worst, int columns) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int row = id / 32, lane = id % 32;
  float top = 0;
  for (int i = lane; i < columns; i += 32)
    top = fmaxf(top, fabsf(a[row * columns + i] - x[i]));
  for (int d = 16; d > 0; d /= 2)
    top = fmaxf(top, __shfl_down_sync(0xffffffff, top, d));
  if (lane == 0)
    worst[row] = top;
}
