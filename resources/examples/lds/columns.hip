#include <hip/hip_runtime.h>

// Try 33, and the lanes reach
// 32 different banks.
#define PITCH 32

__global__ void columns(const float *in,
                        float *out) {
  __shared__ float tile[64][PITCH];
  int t = threadIdx.x;
  tile[t][0] = in[t];
  tile[t][2] = in[t + 64];
  __syncthreads();
  int u = 63 - t;
  out[t] = tile[u][0] + tile[u][2];
}
