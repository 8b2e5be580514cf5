#include <stdio.h>

__global__ void hello() {
}
