// Faults whose advice is easy to get wrong. Each kernel runs as one block of 16 x 4 threads. After
// "says" is text that one of its findings has, and after "never" is text that none has.
#define KERNEL(name) extern "C" __global__ void name(float *y, int n)
#define X threadIdx.x
#define Y threadIdx.y

// returns_early says 48 threads of the block ended before the barrier at line 13
KERNEL(returns_early) {
    __shared__ float s[64];
    if (X >= n)
        return;
    s[Y * 16 + X] = y[X];
    __syncthreads();
    y[64 + Y * 16 + X] = s[Y * 16 + X + 1];
}

// never_written says uses element 1 of tile
// never_written never barrier
KERNEL(never_written) {
    __shared__ float tile[4][16];
    if (X != 1 || Y != 0)
        tile[Y][X] = y[X];
    __syncthreads();
    y[64 + Y * 16 + X] = tile[Y][X ^ 1];
}

// round_a_loop says comes back to line 33. Put another __syncthreads() at the end of the loop
// round_a_loop never __syncwarp
KERNEL(round_a_loop) {
    __shared__ float own_row[4][16], other_row[4][16];
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        own_row[Y][X] = y[i] + i;
        other_row[Y][X] = y[i] - i;
        __syncthreads();
        y[64 + Y * 16 + X] += own_row[Y][15 - X] * other_row[3 - Y][X];
    }
}

__device__ float swap(float value) {
    __shared__ float s[64];
    s[Y * 16 + X] = value;
    __syncthreads();
    return s[63 - Y * 16 - X];
}

// called_twice says goes from line 44 back to line 42
KERNEL(called_twice) {
    y[Y * 16 + X] = swap(swap(X) + 1);
}

// barrier_not_taken says The barrier at line 57 does not separate them. Both
KERNEL(barrier_not_taken) {
    __shared__ float s[64];
    s[Y * 16 + X] = X;
    if (n > 100)
        __syncthreads();
    y[Y * 16 + X] = s[63 - Y * 16 - X];
}

// no_barrier says Put __syncthreads() between the two
KERNEL(no_barrier) {
    __shared__ float s[64];
    s[Y * 16 + X] = X;
    y[Y * 16 + X] = s[63 - Y * 16 - X];
}

// same_element says check the index
// same_element never atomic
KERNEL(same_element) {
    y[Y * n + X] = X;
}

// lost_update says use an atomic
KERNEL(lost_update) {
    y[0] += X;
}

// two_faults_on_a_line says before anything has been written there
// two_faults_on_a_line says nothing decides which comes first
KERNEL(two_faults_on_a_line) {
    __shared__ float s[64];
    if (Y == 0)
        s[X] = X;
    __syncthreads();
    y[Y * n + X] = s[Y * 16 + X] + Y;
}
