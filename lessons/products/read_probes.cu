// Kernels that mark the elements which others would read.

// Each row has `sharers` threads. A mark is the turn, from 1.
extern "C" __global__ void walk_rows(int *turns, int columns,
                                     int sharers) {
  int row = threadIdx.x / sharers, turn = 1;
  for (int i = threadIdx.x % sharers; i < columns; i += sharers)
    turns[row * columns + i] = turn++;
}

// A product of square matrices, with a tile as large as the block.
// Each mark is a count. The grid starts at tile (top, left), and
// makes the turns from `first` to `last`.
extern "C" __global__ void walk_tiles(int *a, int *b, int *c,
                                      int size, int top, int left,
                                      int first, int last) {
  int tile = blockDim.x, x = threadIdx.x, y = threadIdx.y;
  int row = (top + blockIdx.y) * tile + y;
  int column = (left + blockIdx.x) * tile + x;
  for (int at = first * tile; at <= last * tile; at += tile) {
    atomicAdd(&a[row * size + at + x], 1);
    atomicAdd(&b[(at + y) * size + column], 1);
  }
  c[row * size + column] = 1;
}
