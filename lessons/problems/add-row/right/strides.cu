// A grid-stride loop in each direction.
__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
  for (int r = blockIdx.y * blockDim.y + threadIdx.y; r < rows;
       r += gridDim.y * blockDim.y) {
    float *line = a + (size_t)r * columns;
    for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < columns;
         c += gridDim.x * blockDim.x)
      line[c] = bias[c] + line[c];
  }
}
