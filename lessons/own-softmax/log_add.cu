// The logarithm of exp(a) + exp(b), in two ways.
extern "C" __global__ void log_add(const float *as, const float *bs,
                                   float *plain, float *shifted) {
  int i = threadIdx.x;
  float a = as[i], b = bs[i], m = fmaxf(a, b);
  plain[i] = logf(expf(a) + expf(b));
  shifted[i] = m + logf(expf(a - m) + expf(b - m));
}
