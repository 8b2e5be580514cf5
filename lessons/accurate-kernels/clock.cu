// A clock that goes forward by one tick at a time.
extern "C" __global__ void plain(float tick, int ticks,
                                 float *out) {
  float now = 0;
  for (int i = 0; i < ticks; i++)
    now += tick;
  *out = now;
}

extern "C" __global__ void compensated(float tick, int ticks,
                                       float *out) {
  float time = 0, lost = 0;
  for (int i = 0; i < ticks; i++) {
    float step = tick + lost;
    float next = time + step;
    lost = step - (next - time);
    time = next;
  }
  *out = time;
}
