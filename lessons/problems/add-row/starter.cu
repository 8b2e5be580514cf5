__global__ void add_row(float *a, const float *bias, int rows,
                        int columns) {
}
