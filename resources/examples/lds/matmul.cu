#include <cuda_runtime.h>

#define TILE 16
#define DEPTH 128

// C = A * B. A block makes one tile of C, DEPTH terms at a time.
__global__ void matmul(const float *A, const float *B,
                       float *C, int n) {
  __shared__ float As[DEPTH][TILE], Bs[DEPTH][TILE];
  int x = threadIdx.x, col = blockIdx.x * TILE + x;
  int y = threadIdx.y, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int at = 0; at < n; at += DEPTH) {
#pragma unroll
    for (int k = 0; k < DEPTH; k += TILE) {
      As[k + x][y] = A[row * n + at + k + x];
      Bs[k + y][x] = B[(at + k + y) * n + col];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; k++)
      sum += As[k][y] * Bs[k][x];
    __syncthreads();
  }
  C[row * n + col] = sum;
}

int main() {
  const int n = 256;
  float *A, *B, *C;
  cudaMalloc(&A, n * n * sizeof(float));
  cudaMalloc(&B, n * n * sizeof(float));
  cudaMalloc(&C, n * n * sizeof(float));
  dim3 grid(n / TILE, n / TILE), block(TILE, TILE);
  matmul<<<grid, block>>>(A, B, C, n);
  return cudaDeviceSynchronize();
}
