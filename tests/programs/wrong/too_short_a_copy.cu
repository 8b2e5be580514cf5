// The size that cudaMemcpy is given counts floats, and not bytes.
__global__ void twice(float *x) {
    x[threadIdx.x] *= 2; // error: uninitialised
}

int main() {
    float x[32] = {0}, *d_x;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, 32, cudaMemcpyHostToDevice); // and here
    twice<<<1, 32>>>(d_x);
    cudaFree(d_x);
}
