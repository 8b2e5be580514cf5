__global__ void add_rows(const double *x, double *totals, int n) {
}
