// GPU kernels and their launches.

#include "tests/engine/likeness/rows.h"

namespace passwalk::test {
namespace {

void addLaunchRows() {
  const Rows launched({"lds", "launched.cu", R"(__global__ void turn(float *out, const float *in) {
      __shared__ float s[512];
      int t = threadIdx.x;
      s[t] = in[t];
      __syncthreads();
      out[t] = s[t ^ 64];
    }
    void run(float *o, const float *i) { turn<<<1, 512>>>(o, i); })"});
  launched.different("half the array", {{"s[512]", "s[256]"}}, "in a work-group of 512");
  launched.different("a wave's barrier", {{"__syncthreads", "__syncwarp"}}, "out");

  const Rows inWave({"lds", "wave.cu", R"(__global__ void turn(float *out, const float *in) {
      __shared__ float s[128];
      int t = threadIdx.x;
      s[t] = in[t];
      __syncthreads();
      out[t] = s[t ^ 1];
    }
    void run(float *o, const float *i) { turn<<<1, 128>>>(o, i); })"});
  inWave.same("a wave's barrier", {{"__syncthreads", "__syncwarp"}});
  inWave.same("a smaller group", {{"s[128]", "s[64]"}, {"1, 128", "1, 64"}});
}

void addKernelRows() {
  Rows({"alias", "spaces.cl", example("alias/spaces.cl")})
      .different("another number", {{"= 2", "= 3"}}, R"(`data\[0\]` is 3 instead of 2)");
  const Rows pair({"lds", "pair.cl", example("lds/pair.cl")});
  pair.same("swapped", {{"a + b", "b + a"}});
  pair.different("a nearer cell", {{"t + 8", "t + 1"}}, "work-group of 64$");
  Rows({"lds", "buffers.cl", example("lds/buffers.cl")})
      .different("another offset", {{"at + 8", "at + 12"}}, "`out");
  const Rows alone({"lds", "left_alone.cl", example("lds/left_alone.cl")});
  alone.same("a read hoisted over a barrier, where nobody writes",
             {{"  barrier", "sum += s[t + 8]; barrier"}, {"sum + s[t + 8]", "sum"}});
  alone.different("a read hoisted over a write",
                  {{"q[j] = sum;", "float e = q[t + 8]; q[j] = sum;"}, {"+= q[t + 8]", "+= e"}},
                  "`out");
  Rows({"lds", "left.cl",
        "kernel void left(global int *out, local int *s) { uint t = get_local_id(0);\n"
        "int own[2] = {t, 1}; s[t + 1] = t; barrier(CLK_LOCAL_MEM_FENCE);\n"
        "out[get_global_id(0)] = s[t] + own[t & 1]; }"})
      .different("a read hoisted over a barrier, where a neighbour writes",
                 {{"barrier", "int e = s[t]; barrier"}, {"= s[t] +", "= e +"}}, "`out");
  Rows({"lds", "count.cl",
        "kernel void count(global int *out) { int own[2] = {get_local_id(0), 0};\n"
        "barrier(CLK_LOCAL_MEM_FENCE); int k = get_local_size(0) / 64 - 1;\n"
        "if (get_group_id(0) == 0) atomic_xchg(out + 1 + own[k], 0); atomic_add(out, own[k]); }"})
      .same("each work-item has its own array",
            {{"atomic_add(out, own[k])", "if (own[0] == 5) *out += 63 * 64 / 2"}});

  const Rows columns({"lds", "columns.hip", example("lds/columns.hip")});
  columns.same("padded", {{"PITCH 32", "PITCH 33"}});
  columns.same("transposed and renamed", {{"tile[64][PITCH]", "s[3][64]"},
                                          {"tile[t][0]", "s[0][t]"},
                                          {"tile[t][2]", "s[2][t]"},
                                          {"tile[u][0]", "s[0][u]"},
                                          {"tile[u][2]", "s[2][u]"}});
  columns.different("no barrier", {{"__syncthreads();", ""}}, R"(`out\[0\]` is undefined)");
  columns.different("too small", {{"[64]", "[32]"}}, R"(`tile\[32\]\[0\]`.*out of bounds)");
  Rows({"lds", "matmul.cu", example("lds/matmul.cu").replace("DEPTH 128", "DEPTH 16")})
      .different("no second barrier", {{"[x];\n    __syncthreads();", "[x];"}}, "16×16$");
}

} // namespace

void addEditsOfKernels() {
  addLaunchRows();
  addKernelRows();
}

} // namespace passwalk::test
