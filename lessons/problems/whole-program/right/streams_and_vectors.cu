// C++, with doubles.
#include <iostream>
#include <vector>

__global__ void square(double *x, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= x[i];
}

int main() {
  size_t n, threads;
  std::cin >> n >> threads;
  std::vector<double> x(n);
  for (double &value : x)
    std::cin >> value;
  double *device;
  cudaMalloc((void **)&device, n * 8);
  cudaMemcpy(device, x.data(), n * 8, cudaMemcpyHostToDevice);
  square<<<n / threads + 1, threads>>>(device, n);
  bool failed = cudaGetLastError() != cudaSuccess;
  cudaMemcpy(x.data(), device, n * 8, cudaMemcpyDeviceToHost);
  cudaFree(device);
  if (failed)
    return 1;
  for (double value : x)
    std::cout << value << "\n";
}
