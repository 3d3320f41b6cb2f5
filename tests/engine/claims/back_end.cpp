#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims backEndClaims{
    {"volatile shared memory",
     {"lds", "a.cu", R"(__global__ void f(float *out) {
        __shared__ volatile float s[32][32];
        s[threadIdx.y][threadIdx.x] = out[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = s[threadIdx.x][threadIdx.y];
      })",
      "`s[threadIdx.x][threadIdx.y]`: 32 lanes", "cannot tell which"}},
    {"rows that take several turns",
     {"lds", "a.cu", R"(__global__ void f(float *out) {
        __shared__ float s[32][32];
        for (int j = 0; j < 32; j += 8) s[threadIdx.y + j][threadIdx.x] = out[j];
        __syncthreads();
        out[threadIdx.x] = s[threadIdx.x][threadIdx.y];
      })",
      "a work-group of 32×8", "32×32"}},
    {"a size set after its declaration",
     {"lds", "a.cu", R"(__global__ void f(int *out) {
        __shared__ int s[32][32];
        atomicAdd(&s[threadIdx.x][threadIdx.y], 1);
        __syncthreads();
        *out = s[0][threadIdx.x];
      }
      void go(int *out) { dim3 block(32, 8); block.y = 4; cudaLaunchKernel((void *)f, 1, block, 0); })",
      "a work-group of 32×4, as launched on line 7", "`offset`"}},
    {"a store that the source makes wide",
     {"lds", "a.cu", R"(__global__ void f(const float4 *in, float *out) {
        __shared__ float t[32][32];
        *(float4 *)&t[threadIdx.x / 8][threadIdx.x % 8 * 4] = in[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = t[threadIdx.x][0];
      })",
      "comes from the source as written", "instruction selection"}},
    {"occupancy as launched",
     {"registers", "a.cu", R"(__global__ void f(float *out) {
        __shared__ float s[8192];
        s[threadIdx.x] = *out;
        __syncthreads();
        *out = s[8191 - threadIdx.x];
      }
      void go(float *out) { f<<<1, 128>>>(out); })",
      "with 128 threads and 32 KB of LDS in a work-group, the LDS leaves room for 1.", "0 B"}},
    {"advice against unrolling is no unrolling",
     {"registers", "a.c", removeKey, "That is its live range", "has unrolled"}},
    {"a subscript after a cast is kept",
     {"lds", "a.cu", R"(__global__ void f(float4 *io) {
        __shared__ float tile[32][32];
        int r = threadIdx.x / 8, c = threadIdx.x % 8;
        reinterpret_cast<float4 *>(&tile[r][0])[c] = io[threadIdx.x];
        __syncthreads();
        io[threadIdx.x].x = tile[c][r];
      })",
      "tile[r][0])[c]`", "`tile[r][0]`"}},
    {"both sides of a merged read are counted",
     {"lds", "a.cu", R"(#define T 32
__global__ void copyOrTranspose(const float *in, float *out, int doTranspose) {
  __shared__ float tile[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  tile[ty][tx] = in[ty * T + tx];
  __syncthreads();
  if (doTranspose) out[ty * T + tx] = tile[tx][ty];
  else out[ty * T + tx] = tile[ty][tx];
}
void go(float *a, float *b, int f) { copyOrTranspose<<<1, dim3(T, T)>>>(a, b, f); })",
      "32 lanes want different words", "cannot be worked out"}},
    {"a padding must not rest on a line that never ran",
     {"lds", "a.cu", R"(#define T 32
__global__ void tr(const float *in, float *out, float *dbg, int n) {
  __shared__ float tile[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  tile[ty][tx] = in[(blockIdx.x * T + ty) * T + tx];
  __syncthreads();
  out[(blockIdx.x * T + ty) * T + tx] = tile[tx][ty];
  if (blockIdx.x == 3)
    dbg[ty * T + tx] = ((float *)tile)[ty * T + tx];
}
void go(float *a, float *b, float *c, int n) { tr<<<4, dim3(T, T)>>>(a, b, c, n); })",
      "are not known to keep the output", "need more bytes"}},
    {"a recursion that became a loop is named",
     {"registers", "a.c", R"(int fib(int n) {
  static int calls = 0;
  calls++;
  if (n < 2) return n;
  int a = fib(n - 1);
  int b = fib(n - 2);
  return a + b;
})",
      "made a loop of the recursive call", "unrolled"}},
    {"an access that two branches share keeps a name",
     {"lds", "a.cu", R"(__global__ void f(float *d) {
        __shared__ float buf[2][256];
        int t = threadIdx.x, p = 0;
        buf[0][t] = d[t];
        for (int o = 1; o < 256; o *= 2, p = 1 - p) {
          __syncthreads();
          if (t >= o) buf[1 - p][t] = buf[p][t] + buf[p][t - o];
          else buf[1 - p][t] = buf[p][t];
        }
        d[t] = buf[p][t];
      })",
      "`buf[1 - p][t]`", "he write and"}},
    {"a dim3 that is assigned anew",
     {"lds", "a.cu", R"(__global__ void k(float *d) {
        __shared__ float t[32][32];
        t[threadIdx.y][threadIdx.x] = *d;
        __syncthreads();
        *d = t[threadIdx.x][threadIdx.y];
      }
      void f(float *d) { dim3 b(8, 8); k<<<1, b>>>(d); b = dim3(32, 32); k<<<1, b>>>(d); })",
      "8×8, as first launched", "a guess from"}},
    {"two branches with two addresses name neither",
     {"lds", "a.cu", R"(__global__ void f(float *d, int c) {
        __shared__ float a[1024];
        int t = threadIdx.x;
        a[t] = d[t];
        __syncthreads();
        float x;
        if (t & c) x = a[t];
        else x = a[t * 32 % 1024];
        d[t] = x;
      })",
      "work-group", "read of `a[t]`"}},
    {"a loop of the library's is not the user's",
     {"registers", "a.cpp", breadthFirst, "a loop in a header's code", "done away with a loop,"}},
    {"launch bounds give the work-group",
     {"lds", "a.cu", R"(__global__ void __launch_bounds__(256) tr(const float *in, float *out) {
  __shared__ float t[64][4];
  int r = threadIdx.x % 64, c = threadIdx.x / 64;
  t[r][c] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = t[threadIdx.x / 4][threadIdx.x % 4];
})",
      "a work-group of 256", "work-group of 64"}},
};

} // namespace passwalk::test
