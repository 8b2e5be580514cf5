// nearest.cu without its second barrier, which leaves a race.
const int TILE = 64;

extern "C" __global__ void nearest(const float *houses,
                                   const float *shops, float *best,
                                   int n) {
  __shared__ float tile[TILE];
  int t = threadIdx.x, i = blockIdx.x * TILE + t;
  float house = i < n ? houses[i] : 0, least = INFINITY;
  for (int at = 0; at < n; at += TILE) {
    tile[t] = at + t < n ? shops[at + t] : INFINITY;
    __syncthreads(); // the tile is full
    for (int j = 0; j < TILE; j++)
      least = fminf(least, fabsf(house - tile[j]));
  }
  if (i < n)
    best[i] = least;
}
