// The exponent comes from the bits, and the code from a search.
__constant__ float LEVELS[8] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};

__global__ void quantise(const float *x, unsigned char *scales,
                         unsigned char *codes) {
  __shared__ int fields[32], found[32];
  int t = threadIdx.x, g = blockIdx.x, field = 2, best = 0;
  unsigned bits = __float_as_uint(x[32 * g + t]);
  fields[t] = bits >> 23 & 255;
  __syncthreads();
  for (int other : fields)
    field = max(field, other);
  double size =
      fabs((double)__uint_as_float(bits)) * exp2(129.0 - field);
  for (int code = 1; code < 8; code++) {
    double gap = fabs(size - LEVELS[code]),
           least = fabs(size - LEVELS[best]);
    if (gap < least || (gap == least && code % 2 == 0))
      best = code;
  }
  found[t] = best | bits >> 31 << 3;
  __syncthreads();
  if (t < 16)
    codes[16 * g + t] = found[2 * t] | found[2 * t + 1] << 4;
  if (t == 0)
    scales[g] = field - 2;
}
