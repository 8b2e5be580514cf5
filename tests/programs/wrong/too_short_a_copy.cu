// The sizes that cudaMemcpy and cudaMemset are given count floats, and not bytes.
__global__ void twice(float *x) {
    x[threadIdx.x] *= 2; // error: uninitialised
}

int main() {
    float x[32] = {0}, *d_x, *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, 32, cudaMemcpyHostToDevice); // and here
    twice<<<1, 32>>>(d_x);
    cudaMalloc(&d_y, sizeof x);
    cudaMemset(d_y, 0, 32);                               // note: never-written
    cudaMemcpy(x, d_y, sizeof x, cudaMemcpyDeviceToHost); // note: never-written
    cudaFree(d_x);
    cudaFree(d_y);
}
