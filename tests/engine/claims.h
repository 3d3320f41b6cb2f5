#pragma once

// Everyday programs, each with a sentence that its source makes true and one that it makes false.

#include <map>
#include <string>

namespace passwalk::test {

inline const char* const rowSums =
    R"(__kernel void f(__global const float *a, __global float *out, int n) {
  float s = 0;
  for (int k = 0; k < n; k++)
    s += a[get_global_id(0) * n + k];
  out[get_global_id(0)] = s;
})";

inline const char* const gridStride = R"(__global__ void f(float *y, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] *= 3;
})";

inline const char* const widestChange = R"(double fmax(double, double);
double now[64][64];
double f(void) {
  double most = 0;
#pragma omp parallel for reduction(max: most)
  for (int y = 1; y < 63; y++)
    for (int x = 1; x < 63; x++)
      most = fmax(most, now[y][x] - now[y - 1][x]);
  return most;
})";

inline const char* const builtVector = R"(#include <vector>
std::vector<int> f(const std::vector<int> &a, int n) {
  std::vector<int> b(n);
  for (int i = 0; i < n; i++)
    b[i] = a[i] * 2;
  return b;
})";

inline const char* const caught = R"(int parse(int);
int f(int n) {
  int good = 0;
  for (int i = 0; i < n; i++)
    try { good += parse(i); }
    catch (int error) { good = -1; }
  return good;
})";

inline const char* const plainSum =
    "void f(float *a, const float *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }";

inline const char* const removeKey =
    R"(struct node { int key; struct node *next; }; void free(void *);
      struct node *f(struct node *head, int key) {
        struct node **link = &head;
        while (*link) {
          struct node *cur = *link;
          if (cur->key == key) { *link = cur->next; free(cur); }
          else link = &cur->next;
        }
        return head;
      })";

struct Claim {
  std::string lab;
  std::string path;
  std::string source;
  const char* said;
  const char* unsaid;
  std::string flags;
};

inline const char* const binarySearch = R"(int find(const int *v, int n, int key) {
        int lo = 0, hi = n - 1;
        while (lo <= hi) {
          int mid = (lo + hi) / 2;
          if (v[mid] == key)
            return mid;
          if (v[mid] < key)
            lo = mid + 1;
          else
            hi = mid - 1;
        }
        return -1;
      })";

inline const std::map<std::string, Claim> claims{
    {"a size kept in an int",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<float> &v) { int n = v.size(); for (int i = 0; i < n; i++) v[i] *= 2; })",
      "`0 ≤ i < n`", "not affine"}},
    {"one size in two loops",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<int> &v) {
        for (std::size_t i = 0; i < v.size(); i++)
          for (std::size_t j = i + 1; j < v.size(); j++) v[i] += v[j];
      })",
      // 8 · 7 / 2 pairs.
      "With `v.size() = 8`, `S` runs 28 times", "not affine"}},
    {"the size of a vector of bytes",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<char> &v, int *__restrict out) {
        for (std::size_t i = 0; i < v.size(); i++) out[i] = v[i];
      })",
      "`0 ≤ i < v.size()`", "not affine"}},
    {"a constructor's loop is not the user's",
     {"loops", "a.cpp", builtVector, "`f` has 1 loop", "line 3"}},
    {"a constructor's stores stay out of the region",
     {"delicm", "a.cpp", builtVector, "nothing to do", "Polly stops"}},
    {"a vector's memory goes by its name",
     {"expand", "a.cpp", builtVector, "`b[0]` is", "block of line"}},
    {"a constructor has no row", {"overview", "a.cpp", builtVector, "has 1 loop", "2 loops"}},
    {"an iterator that looks ahead",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<int> &v) {
        for (auto it = v.begin(); it + 1 != v.end(); ++it) *it = *(it + 1) - *it;
      })",
      "`0 ≤ trip < v.size() − 1`", "v.end()"}},
    {"packed bits",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<bool> &seen, int n) { for (int i = 0; i < n; i++) seen[i] = true; })",
      "words of seen", "`seen[0]`"}},
    {"a result is not restrict",
     {"alias", "a.cpp", R"(struct Big { int a[8]; };
      Big f(const int *p) { Big r; for (int i = 0; i < 8; i++) r.a[i] = p[i]; return r; })",
      "`r` is what the function returns", "is declared `restrict`"}},
    {"a phi for the counter's next value",
     {"vectorize", "a.c", R"(void f(const double *u, double *restrict v, unsigned long n) {
        for (unsigned long i = 1; i + 1 < n; i++) v[i] = u[i - 1] + u[i + 1];
      })",
      "`i + 1` starts at `2`", "`i` starts at `2`"}},
    {"the choice of a catch", {"motion", "a.cpp", caught, "LICM looks", "typeid"}},
    {"the line of a catch",
     {"dataflow", "a.cpp", caught, "`error` on line 6", "`error` on line 5"}},
    {"a string ends",
     {"pipeline", "a.c", R"(unsigned long strlen(const char *);
      void f(char *s) {
        for (int i = 0, j = strlen(s) - 1; i < j; i++, j--) { char t = s[i]; s[i] = s[j]; s[j] = t; }
      })",
      "always gave the results", "out of bounds"}},
    {"a built-in's getter", {"pipeline", "a.hip", gridStride, "`threadIdx.x`", "get_x"}},
    {"one pointer that is read twice",
     {"alias", "a.cpp", R"(#include <vector>
      int f(std::vector<int> &v, int i) { v[i] = 1; return v[i]; })",
      "each reads it from memory anew", "Nothing here says where"}},
    {"a copy for a structured binding",
     {"alias", "a.cpp",
      "struct S { int a, b; }; int f(const S &s) { auto [p, q] = s; return p + q; }",
      "`[p, q]` stays in memory", "come from `q`"}},
    {"a virtual table is no part of its object",
     {"alias", "a.cpp", R"(struct Shape { virtual double area() const; };
      double f(double &side, Shape &shape) { side = 2; return shape.area(); })",
      "virtual table of shape", "a part of shape"}},
    {"a stream stays a call",
     {"alias", "a.cpp", R"(#include <iostream>
      int main() { int a, b; std::cin >> a >> b; std::cout << "sum " << a + b << std::endl; })",
      "`std::cin >> a`", "a part of"}},
    {"a parameter that lives in memory",
     {"motion", "a.cpp", R"(void watch(const int &);
      int f(int *a, int limit) {
        int sum = 0;
        for (int i = 0; i < 99; i++) sum += a[i] * limit;
        watch(limit);
        return sum;
      })",
      "what line 2 has stored", "compiler's"}},
    {"a walk through a map ends",
     {"alias", "a.cpp", R"(#include <map>
      void f(const std::map<int, int> &m, int &sum) { for (const auto &each : m) sum += each.second; })",
      "`sum`", "line 0"}},
    {"a running sum that another sum reads",
     {"loops", "a.c", R"(unsigned f(const unsigned char *p, long n) {
        unsigned low = 1, high = 0;
        for (long i = 0; i < n; i++) { low += p[i]; high += low; }
        return high << 16 | low;
      })",
      "cannot run in parallel", "it is parallel"}},
    {"a start that depends on a parity",
     {"loops", "a.c", R"(void f(float u[9][9]) {
        for (int i = 1; i < 8; i++)
          for (int j = 1 + (i & 1); j < 8; j += 2) u[i][j] = 0;
      })",
      // Four odd rows of 2, 4, 6, and three even rows of 1, 3, 5, 7.
      "`S` runs 24 times", ",0]`"}},
    {"a seed that only decides a test of floats",
     {"loops", "a.c", R"(long f(long n, unsigned long seed) {
        long hits = 0;
        for (long i = 0; i < n; i++) { seed = seed * 69069 + 1; if (seed / 1e19 < 0.5) hits++; }
        return hits;
      })",
      "`0 ≤ i < n`", "i ≤ n"}},
    {"an inner counter's start",
     {"vectorize", "a.c", R"(void f(int n, const double *restrict u, double *restrict x) {
        for (int i = n - 1; i >= 0; i--) {
          double s = 0;
          for (int j = i + 1; j < n; j++) s -= u[i * n + j] * x[j];
          x[i] = s;
        }
      })",
      "Its trip count is a number worked out from", "- j`"}},
    {"a pointer misses the thread's copy",
     {"loops", "a.c", R"(double f(int n, double *a) {
        double s = 0, *p = &s;
      #pragma omp parallel for reduction(+: s)
        for (int i = 0; i < n; i++) *p += a[i];
        return s;
      })",
      "misses the copies", "No two iterations"}},
    {"a method misses the thread's copy",
     {"loops", "a.cpp",
      R"(struct Sum { long all; void add(int x) { all += x; } void f(int *a, int n); };
      void Sum::f(int *a, int n) { for (int i = 0; i < n; i++) add(a[i]); })",
      "We know no OpenMP clause", "reduction(+: all)"}},
    {"no wait before a read of other cells",
     {"loops", "a.c", R"(void f(int n, int *restrict a, int *restrict b) {
      #pragma omp parallel
        {
      #pragma omp for nowait
          for (int i = 0; i < n; i++) a[i] = i;
          b[0] = a[n - 1];
        }
      })",
      "Under `nowait`", "No two iterations"}},
    {"a prefix sum under a lock",
     {"loops", "a.c", R"(void f(int n, int *restrict a, int *restrict b) {
        int s = 0;
      #pragma omp parallel for
        for (int i = 0; i < n; i++) {
      #pragma omp critical
          { s += a[i]; b[i] = s; }
        }
      })",
      "may depend on that order", "No two iterations"}},
    {"a neighbour beside an atomic update",
     {"loops", "a.c", R"(void f(int n, int *a) {
      #pragma omp parallel for
        for (int i = 1; i < n; i++) {
      #pragma omp atomic
          a[i] += a[i - 1];
        }
      })",
      "may depend on that order", "No two iterations"}},
    {"a counter that is read afterwards",
     {"loops", "a.c", R"(int f(int n, double *a) {
        int i;
      #pragma omp parallel for
        for (i = 0; i < n; i++) a[i] = 0;
        return i;
      })",
      "It needs `lastprivate(i)`", "declared inside"}},
    {"the last match",
     {"loops", "a.c", R"(int f(int n, int *a) {
        int last = -1;
        for (int i = 0; i < n; i++) if (a[i] == 7) last = i;
        return last;
      })",
      "lastprivate(conditional: last)", "cannot run in parallel"}},
    {"a second counter",
     {"loops", "a.c",
      "void f(int n, int *b) { int k = 0; for (int i = 0; i < n; i++) { b[k] = i; k += 2; } }",
      "needs `linear(k: 2)`", "cannot run in parallel"}},
    {"one vector in two loops is one array",
     {"loops", "a.cpp", R"(#include <vector>
      int f(int n) {
        std::vector<int> a(n), b(n);
        for (int i = 0; i < n; i++) a[i] = a[i] + i;
        for (int i = 0; i < n; i++) b[i] = a[i];
        return b[0];
      })",
      "A read after a write is a RAW dependence", "`a2"}},
    {"an outlined loop is still there",
     {"loops", "a.c", R"(void f(int n, float *a) {
      #pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] += 1;
      })",
      "the loop on line 3", "delete the loop", "-fopenmp"}},
    {"the loop that merges the threads' results",
     {"vectorize", "a.c", widestChange, "the loop at line 7", "volatile or atomic", "-fopenmp"}},
    {"an OpenMP loop that lost its mark",
     {"vectorize", "a.c", widestChange, "the loop at line 7", "already gone", "-fopenmp"}},
    {"a thread's own maximum",
     {"vectorize", "a.c", R"(int f(const int *a, int n) {
        int m = 0;
      #pragma omp parallel for reduction(max: m)
        for (int i = 0; i < n; i++)
          if (a[i] > m) m = a[i];
        return m;
      })",
      "With `m` written in every iteration, the loop is vectorized", "its own share", "-fopenmp"}},
    {"an empty vector has no largest element",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      #include <vector>
      int f(const std::vector<int> &v) { return *std::max_element(v.begin(), v.end()); })",
      "With `std::ranges::max`", "in vain"}},
    {"a neighbour that is carried along",
     {"vectorize", "a.c", R"(void f(int *v, int n) {
        for (int j = 0; j < n; j++)
          if (v[j] > v[j + 1]) { int t = v[j]; v[j] = v[j + 1]; v[j + 1] = t; }
      })",
      "the running value of", "`v[j + 1] = v[j + 1]`"}},
    {"rows of a local vector",
     {"vectorize", "a.cpp", R"(#include <vector>
      int f(int n) {
        std::vector<std::vector<int>> ways(n, std::vector<int>(n, 1));
        for (int y = 1; y < n; y++)
          for (int x = 1; x < n; x++) ways[y][x] = ways[y - 1][x] + ways[y][x - 1];
        return ways[n - 1][n - 1];
      })",
      "ways[y", "ways.size() +"}},
    {"no mask where there is no condition",
     {"vectorize", "a.c", R"(struct Dot { float x, y; };
      void f(struct Dot *p, struct Dot *end, const float *by) {
        for (; p != end; p++) { p->x *= *by; p->y *= *by; }
      })",
      "the dearest part", "active lanes"}},
    {"a start that is computed",
     {"vectorize", "a.c", R"(void f(char *p, int n) {
        for (int i = 2; i * i <= n; i++)
          if (p[i]) for (int j = i * i; j <= n; j += i) p[j] = 0;
      })",
      "`j` is set by earlier code", "read from memory"}},
    {"the names of a structured binding",
     {"alias", "a.cpp", R"(struct Dot { float x, y; };
      void f(Dot &dot, float by) { auto &[x, y] = dot; x *= by; y *= by; })",
      "`by` lives in a register", "live in registers"}},
    {"an object that is returned",
     {"dataflow", "a.cpp", R"(struct Big { Big(); ~Big(); void add(int); };
      Big f(int n) { Big out; out.add(n); return out; })",
      "fixed point", "given to `out`"}},
    {"a constant that clang folds",
     {"dataflow", "a.c", "int f(int w) { const int h = 10; return w * h; }",
      "name the constant `h`", "`w` on line"}},
    {"a range of letters",
     {"dataflow", "a.c", "int f(int s) { char g; if (s) g = 'A'; else g = 'C'; return g; }",
      "in 65…67", "gives up"}},
    {"a reference parameter",
     {"dataflow", "a.cpp", "int f(int &v) { int &w = v; return w * 2; }", "`v`", "`&v`"}},
    {"a struct that is returned in registers",
     {"ssa", "a.c", R"(struct Two { int q, r; };
      struct Two f(int a) { int q = 0; while (a >= 2) { a -= 2; q++; } return (struct Two){q, a}; })",
      "On sample data", "4294967297"}},
    {"a walk along a list",
     {"ssa", "a.c", R"(struct Node { int key; struct Node *next; };
      struct Node *f(struct Node *head) {
        struct Node *p = head;
        while (p->next) p = p->next;
        return p;
      })",
      "is `head->next`", ".key"}},
    {"a cell that is read again",
     {"motion", "a.c", R"(struct Stack { int *data, top, room; };
      void f(struct Stack *s) { while (s->top < s->room) s->data[s->top++] = 1; })",
      "It finds none for `s->top`", "becomes `s->top`"}},
    {"a volatile load writes nothing",
     {"motion", "a.c", "void f(volatile int *flag, int *spins) { while (!*flag) ++*spins; }",
      "LLVM counts it as a write", "may overwrite"}},
    {"a work-item's id",
     {"motion", "a.cl", rowSums, "`get_global_id(0) * n`", "get_global_id(0)["}},
    {"a grid's stride",
     {"motion", "a.hip", gridStride, "`blockDim.x * gridDim.x`", "a value made"}},
    {"a barrier",
     {"motion", "a.cl", R"(__kernel void f(__global int *out, int n) {
        __local int s[64];
        for (int i = 0; i < n; i++) { s[0] = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = s[1]; }
      })",
      "the call `barrier(", "`fence`"}},
    {"the stub of a kernel",
     {"pipeline", "a.cl", rowSums, "only pass its arguments on",
      "they cost. Here it changed nothing"}},
    {"a section that is too short",
     {"loops", "a.c", R"(double h[8], a[100][8];
      void f(void) {
      #pragma omp parallel for reduction(+: h[0:4])
        for (int i = 0; i < 100; i++)
          for (int k = 0; k < 8; k++) h[k] += a[i][k];
      })",
      "The loop reaches `h[7]`", "No two iterations", "-fopenmp"}},
    {"an exit in the library",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<int> &out, int n) { for (int i = 0; i < n; i++) out.push_back(i); })",
      "inside out.push_back(i) may throw", "more than one place"}},
    {"a clamp is one statement",
     {"loops", "a.cpp", R"(#include <algorithm>
      void f(float *a, float *b, int n) { for (int i = 0; i < n; i++) b[i] = std::clamp(a[i], 0.f, 1.f); })",
      "`S[3]` reads `a[3]`, and writes `b[3]`", "running value"}},
    {"a check that -Os forbids",
     {"vectorize", "a.c", plainSum, "where it optimises for size. With `a` declared `restrict`",
      "no way to build", "-Os -march=haswell"}},
    {"strict floats",
     {"vectorize", "a.c", plainSum, "With `-fno-trapping-math`, the loop is vectorized",
      "experimental", "-O2 -ftrapping-math"}},
    {"a level without the vectorizer",
     {"vectorize", "a.c", plainSum, "Your flags switch the vectorizer off", "`max(0, n) + 1`",
      "-Oz"}},
    {"a function that the vector library lacks",
     {"vectorize", "a.c", R"(float tanhf(float);
      void f(float *a, int n) { for (int i = 0; i < n; i++) a[i] = tanhf(a[i]); })",
      "each lane still calls the scalar `tanhf`", "no change", "-O3 -march=skylake-avx512"}},
    {"a vector loop that is deleted again",
     {"vectorize", "a.c", R"(void f(char *d, unsigned long n, const char *k) {
        for (unsigned long i = 0; i < n; i++) d[i] ^= k[i % 4];
      })",
      "But that loop can never run: it needs 128", "after all later passes",
      "-O3 -march=skylake-avx512"}},
    {"the end of a string",
     {"vectorize", "a.c", R"(long f(const char *s) {
        long count = 0;
        for (; *s; s++) count += *s == 'a' || *s == 'e';
        return count;
      })",
      "found first, by `strlen`, the loop is vectorized", "We know of no change",
      "-O3 -march=skylake-avx512"}},
    {"a start that is a distance too",
     {"vectorize", "a.c",
      R"(void f(float *b, int n, int d) { for (int i = d; i < n; i++) b[i] += b[i - d]; })",
      "the vector body runs", "only the scalar fallback"}},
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
    {"a model for one size only",
     {"loops", "a.c", R"(void f(char *p, int w, int h) {
        for (int y = 0; y < h; y++)
      #pragma omp parallel for
          for (int x = 0; x < w; x++) p[y * w + x] = p[(y * w + x) * 3];
      })",
      "holds only while loop `x` makes at most one trip", "No two iterations touch", "-fopenmp"}},
    {"a diagonal, from its end",
     {"loops", "a.c", R"(void f(int n, double A[n][n], double x[n]) {
        for (int i = n - 1; i >= 0; i--) {
          for (int j = i + 1; j < n; j++) x[i] -= A[i][j] * x[j];
          x[i] /= A[i][i];
        }
      })",
      // 28 along the rows, and 28 from each x[j] to the rows above it.
      "With `n = 8`, there are 56 such arrows", "assumptions fail"}},
    {"three bytes for a pixel",
     {"loops", "a.c", R"(void f(const char *rgb, char *restrict g, int w, int h) {
        for (int y = 0; y < h; y++)
          for (int x = 0; x < w; x++) g[y * w + x] = rgb[(y * w + x) * 3];
      })",
      "`S[3,4]` reads `rgb[3][12]`", "`rgb[9]"}},
    {"a counter that steps in its test",
     {"loops", "a.c",
      R"(void f(int *a, unsigned n) { for (unsigned i = n; i-- > 1;) a[i] -= a[i - 1]; })",
      "`1 ≤ i < n`", "`2 ≤ i"}},
    {"two pointers that meet",
     {"loops", "a.c", R"(void f(char *s, int n) {
        for (char *e = s + n - 1; s < e; s++, e--) *s = *e;
      })",
      "With `n = 8`, `S` runs 4 times", "`s = "}},
    {"rows under constant sizes",
     {"expand", "a.c", R"(void f(int n, double A[n][n + 1]) {
        for (int k = 0; k < n; k++)
          for (int i = k + 1; i < n; i++) {
            double by = A[i][k] / A[k][k];
            for (int j = k; j <= n; j++) A[i][j] -= by * A[k][j];
          }
      })",
      "`A[1][0]`", "`A[9]`"}},
    {"a variable that is declared after the test",
     {"motion", "a.c", R"(int swaps;
      void f(int *a, int n) {
        for (int j = 0; j < n; j++)
          if (a[j] > a[j + 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; swaps++; }
      })",
      "the test `a[j] > a[j + 1]`", "`t > "}},
    {"two loads that one phi serves",
     {"motion", "a.c", R"(#include <ctype.h>
      void f(char *s) {
        int i = 0;
        do {
          if (!isalpha(s[i])) continue;
          s[i] = s[i] + 1;
        } while (s[++i]);
      })",
      "`s[i]` on line 6 reads what an earlier load on line 5", "on line 6 is partly"}},
    {"two sums that come back together",
     {"vectorize", "a.cpp", R"(#include <utility>
      std::pair<double, double> f(const double *v, int n) {
        double s = 0, q = 0;
        for (int i = 0; i < n; i++) { s += v[i]; q += v[i] * v[i]; }
        return {s, q};
      })",
      "With fast-math, the loop is vectorized", "None of the"}},
    {"a walk backwards",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<int> &v) { for (auto it = v.rbegin(); it != v.rend(); ++it) *it *= 2; })",
      "`S[3]` reads `v[4]`", "noalias"}},
    {"the halves of a complex sum",
     {"loops", "a.cpp", R"(#include <complex>
      std::complex<double> f(const std::complex<double> *z, int n) {
        std::complex<double> s{};
        for (int i = 0; i < n; i++) s += z[i];
        return s;
      })",
      "We know no OpenMP clause", "s2"}},
    {"bounds that clamp takes by reference",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      void f(float *v, int n, const float &lo, const float &hi) {
        for (int i = 0; i < n; i++) v[i] = std::clamp(v[i], lo, hi);
      })",
      "`lo` and `hi` copied to locals, the loop is vectorized", "in vain"}},
    {"a part of a span",
     {"alias", "a.cpp", R"(#include <span>
      void f(std::span<int> v, int i) { auto tail = v.subspan(2); tail[i] = v[i] + 1; })",
      "starts 8 bytes after", "Nothing here says"}},
    {"a member keeps its name beside the same member of another object",
     {"loops", "a.cpp", R"(struct M { int cols; float *d;
        void f(const M &other, float *__restrict out) const {
          for (int j = 0; j < other.cols; j++)
            for (int k = 0; k < cols; k++)
              out[j] += d[k];
        }
      };
      void use(M &a, M &b, float *o) { a.f(b, o); })",
      "k < cols`", "k < cols2"}},
    {"shared memory is not called a global",
     {"alias", "a.cu", R"(__global__ void f(float *a) {
        __shared__ float tile[64];
        __shared__ float other[64];
        tile[threadIdx.x] = other[threadIdx.x];
      })",
      "a variable in the work-group's memory", "a global"}},
    {"a store that no answer would remove is not blamed on MayAlias",
     {"alias", "a.c", R"(void f(int *p, int *q) { *p = 1; *q = 2; })",
      "would not make it act either", "must not act"}},
    {"an unsized copy is named beside an unknown distance",
     {"alias", "a.c", R"(void f(char *r, unsigned long n, unsigned char k) {
        __builtin_memset(r, 1, n);
        r[1000 + (unsigned long)k] = 0;
      })",
      "has no fixed size", "close to 0"}},
    {"loops with one counter name are told apart by line",
     {"delicm", "a.c", R"(void f(double a[8][8], double *restrict b, double *restrict c) {
        for (int j = 0; j < 8; j++) {
          double s = 0;
          for (int i = 0; i < 8; i++) s += a[i][j];
          b[j] = s;
        }
        for (int i = 0; i < 8; i++) {
          double t = 0;
          for (int k = 0; k < 8; k++) t += a[i][k];
          c[i] = t;
        }
      })",
      "iterations of the `i` loop on line 4", "the `i` loop can"}},
    {"a copy of an element load is not named after its pointer",
     {"pipeline", "a.c",
      R"(void f(int n, const float *restrict in, const float *restrict w, float *restrict out) {
        for (int i = 0; i < n; i++) {
          float acc = 0;
          for (int k = 0; k < 3; k++) { float t = in[i + k] * w[k]; acc += t; }
          out[i] = acc;
        }
      })",
      "a load of `w[k]`", "a load of `w` "}},
    {"a loop that loses its mark is not called gone",
     {"vectorize", "a.c", binarySearch, "LLVM leaves it scalar", "already gone"}},
    {"a loop that loses its mark is listed once",
     {"overview", "a.c", binarySearch, "has 1 loop", "2 loops"}},
    {"a name that a pass hands on does not pair two expressions",
     {"pipeline", "a.c", R"(int f(const int *a, int n) {
        int count = 0;
        for (int i = 0; i < n; i++)
          if (a[i] > 0)
            count++;
        return count;
      })",
      "turned `select` on line 4 into `add`", "with `zext` in place of `add`"}},
    {"a hoisted piece of a sum is not quoted as the sum",
     {"pipeline", "a.c", R"(float f(const float *a, int n, int cols) {
        float sum = 0;
        for (int i = 0; i < n; i++)
          sum += a[i * cols + i];
        return sum;
      })",
      "moved `cols + 1`", "moved `i * cols + i`"}},
    {"a call that becomes another names both",
     {"pipeline", "a.c", R"(int printf(const char *, ...);
      void f(void) { printf("!"); })",
      "called `putchar(33)` in place of", "one copy of"}},
    {"an unrolled remainder is not called the loop",
     {"pipeline", "a.c", R"(void f(float *out, const float *in, int n) {
        for (int i = 0; i < n; i++)
          out[i] = in[i] * 3;
      })",
      "unrolled the scalar remainder of the loop on line 2", "unrolled the loop"}},
    {"two loops that become one are not called dead",
     {"vectorize", "a.cpp", R"(#include <vector>
      void sort(std::vector<int> &v) {
        bool moved;
        do {
          moved = false;
          for (std::size_t k = 1; k < v.size(); k++)
            if (v[k] < v[k - 1]) { std::swap(v[k], v[k - 1]); moved = true; }
        } while (moved);
      })",
      "line 6 has been merged", "already gone"}},
    {"a loop made with goto is listed once",
     {"overview", "a.c", R"(void f(int *a, int n) {
        int i = 0;
      again:
        if (i >= n) return;
        a[i++] *= 2;
        goto again;
      })",
      "has 1 loop", "2 loops"}},
    {"an outer loop's square is not named after the inner counter",
     {"motion", "a.c", R"(char crossed[100];
      void f(int n) {
        for (int p = 2; p * p <= n; p++) {
          if (crossed[p]) continue;
          for (int k = p * p; k <= n; k += p)
            crossed[k] = 1;
        }
      })",
      "`p` is `{2,+,1}`", "none for `k`"}},
    {"a real quotient is not quoted as one of integers",
     {"motion", "a.c", R"(void f(double *a, int row) {
        for (int i = 0; i < 8; i++)
          a[i] = a[i] * (row / 20.0);
      })",
      "`row / 20.0`", "`row / 20`"}},
    {"a cursor's own store is not blamed",
     {"vectorize", "a.c", R"(struct Sink { unsigned char *bytes; unsigned used; };
      void f(struct Sink *s, const unsigned char *from, unsigned long n) {
        while (n--)
          s->bytes[s->used++] = *from++;
      })",
      "the store to `s->bytes[", "the store to `s->used`"}},
    {"a parameter that counts down keeps its name",
     {"vectorize", "a.c", R"(void f(float *x, int n) { while (n--) *x++ *= 2; })",
      "Its trip count is `n`", "the compiler's"}},
    {"a remainder that starts a loop is no size of its own",
     {"loops", "a.c", R"(void f(float *x, int n) {
        int m = n % 4;
        for (int i = m; i < n; i++) x[i] = 0;
      })",
      "With `n = 8`, ", "`m = "}},
    {"a counter that shares its name with a size is introduced",
     {"loops", "a.c", R"(void f(float *x, int n) { while (n--) x[n] = 0; })",
      "is your `n` as the loop changes it", "the compiler's"}},
    {"a test that orders two pointers is named",
     {"loops", "a.c", R"(void f(char *p, char *end) { for (; p < end; p += 3) *p ^= 1; })",
      "`p < end` orders two pointers", "no formula"}},
    {"a loop's test is not shown as its body",
     {"loops", "a.c", R"(unsigned f(unsigned c) {
        for (int k = 0; k < 8; k++)
          c = c & 1 ? 0xedb88320u ^ (c >> 1) : c >> 1;
        return c;
      })",
      "runs 8 times", "runs 9 times"}},
    {"a walk up to another pointer is modelled",
     {"loops", "a.c", R"(void f(int *p, int *end) { for (; p < end; p++) *p ^= 1; })",
      "That holds here", "not affine"}},
    {"a walk over bytes is modelled",
     {"loops", "a.c", R"(void f(char *p, char *end) { for (; p != end; p++) *p ^= 1; })",
      "0 ≤ trip < end - p", "not affine"}},
    {"a character keeps its quotes",
     {"vectorize", "a.c", R"(int f(const char *s, int n) {
        int c = 0;
        for (int i = 0; i < n; i++)
          c += s[i] == ',';
        return c;
      })",
      "s[i] == ','", "44"}},
    {"a large unsigned number is not negative",
     {"vectorize", "a.c", R"(unsigned f(const unsigned char *p, int n) {
        unsigned h = 2166136261u;
        for (int i = 0; i < n; i++)
          h = (h ^ p[i]) * 2654435761u;
        return h;
      })",
      "`h` is `2166136261` at first, and then the previous iteration's `(h ^ p[i]) * 2654435761u`",
      "-2128831035"}},
    {"two members of a struct never meet",
     {"vectorize", "a.c", R"(struct filter { float gain, state; };
      void f(struct filter *s, float *x, int n) {
        for (int i = 0; i < n; i++) {
          s->state = s->gain * s->state + x[i];
          x[i] = s->state;
        }
      })",
      "the same cell, `s->state`, which `x[i]` might be too", "`s->gain` reaches it"}},
    {"a search by place alone has a fix",
     {"vectorize", "a.c", R"(int f(const int *a, int n) {
        int best = 0;
        for (int i = 1; i < n; i++)
          if (a[i] < a[best]) best = i;
        return best;
      })",
      "one loop to find the value and another for its place", "no change"}},
    {"sample data stays inside a member",
     {"vectorize", "a.c", R"(struct digest { unsigned char block[64]; unsigned long used; };
      void f(struct digest *d, const unsigned char *in, unsigned long n) {
        while (n--)
          d->block[d->used++] = *in++;
      })",
      "With `d->used` kept in a local, the loop is vectorized", "None of the"}},
    {"a valarray has its loops",
     {"loops", "a.cpp", R"(#include <valarray>
      void f(std::valarray<double> &a, const std::valarray<double> &b) { a += b; })",
      "`f` has 1 loop", "no loop of its own"}},
    {"a small size hides no dependence",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        for (int i = 4; i < N; i++)
          a[i] = a[i - 4] + b[i];
      })",
      "cannot run in parallel", "No run reads a value"}},
    {"a small size hides no repeated cell",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        for (int i = 0; i < N; i++)
          b[i % 16] += a[i];
      })",
      "a reduction", "No run reads a value"}},
    {"a linear clause has the right step",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        int j = 0;
      #pragma omp parallel for linear(j)
        for (int i = 0; i < N / 2; i++) {
          b[j++] = a[i];
          b[j++] = -a[i];
        }
      })",
      "moves it by another step", "No two iterations touch"}},
    {"walking pointers are linear",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(double *p, double *q, int n) {
      #pragma omp parallel for
        for (int i = 0; i < n; i++)
          *p++ = *q++;
      })",
      "It needs `linear(q, p: 1)`", "Nothing says which"}},
    {"a private result is lost",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
      #pragma omp parallel for private(b)
        for (int i = 0; i < N; i++)
          b[i] = a[i];
      })",
      "thrown away", "No two iterations touch"}},
    {"a private input is unset",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
      #pragma omp parallel for private(a)
        for (int i = 0; i < N; i++)
          b[i] = a[i];
      })",
      "starts without a value", "No two iterations touch"}},
    {"a second team repeats the loop",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
      #pragma omp parallel
        {
      #pragma omp parallel for
          for (int i = 0; i < N; i++)
            a[i] += b[i];
        }
      })",
      "runs the whole loop", "No two iterations touch"}},
    {"threads share the counter of time steps",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        int t;
      #pragma omp parallel
        for (t = 0; t < 2; t++) {
      #pragma omp for
          for (int i = 0; i < N; i++)
            a[i] += t;
        }
      })",
      "all step the same `t`", "No two iterations touch"}},
    {"a loop goes by its own counter",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        int j = 0;
        for (int i = 0; i < N; i++)
          b[j++] = a[i];
      })",
      "loop i still needs", "loop j"}},
    {"a scratch struct can be private",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        struct { double x, y; } q;
        for (int i = 0; i < N; i++) {
          q.x = a[i];
          q.y = -a[i];
          b[i] = q.x * q.y;
        }
      })",
      "With `private(q)`", "cannot run in parallel"}},
    {"the last iteration may not set it",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      int f(void) {
        int k = -1;
      #pragma omp parallel for lastprivate(k)
        for (int i = 0; i < N; i++)
          if (a[i] > 0) k = i;
        return k;
      })",
      "It needs `lastprivate(conditional: k)`", "we follow neither"}},
    {"ordered turns have an order",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
      #pragma omp parallel for ordered
        for (int i = 1; i < N; i++) {
      #pragma omp ordered
          a[i] = a[i - 1] + b[i];
        }
      })",
      "in the loop's own order", "no fixed order"}},
    {"a struct parameter keeps its name beside its copy",
     {"motion", "a.c", R"(struct P { int x, y; };
      int f(struct P p, int n) {
        struct P q = p;
        for (int i = 0; i < n; i++) {
          q.x += p.x * p.y;
          q.y--;
        }
        return q.x + q.y;
      })",
      "`p.x * p.y`", "`q.x * q.y`"}},
    {"a store before a return is not in the loop",
     {"motion", "a.c", R"(struct T { int cap, *keys; };
      int f(struct T *t, int key) {
        for (int i = 0; i < t->cap; i++) {
          int h = key + i;
          if (t->keys[h] == 0) { t->keys[h] = key; return 1; }
        }
        return 0;
      })",
      "`t->cap`", "may overwrite"}},
    {"a rotated test uses the next counter",
     {"motion", "a.c", R"(int f(int n) {
        for (int j = 2; j * j <= n; j++)
          if (n % j == 0) return 0;
        return 1;
      })",
      "`(j + 1) * (j + 1)` is `{9,", "`j * j` is `{9,"}},
    {"a sample tree has leaves",
     {"ssa", "a.c", R"(struct T { struct T *left, *right; };
      int f(const struct T *t) {
        if (!t) return 0;
        int l = f(t->left), r = f(t->right);
        return 1 + (l > r ? l : r);
      })",
      "the function returns", "nest more than"}},
    {"OpenMP takes one counter",
     {"loops", "a.c", R"(void f(int n, int *restrict a, const int *b) {
        for (int i = 0, j = n - 1; i < n; i++, j--)
          a[j] = b[i];
      })",
      "a `for` header with just one counter", "under OpenMP."}},
    {"a member that is updated is read again",
     {"vectorize", "a.cpp", R"(struct Ramp {
        float gain, step;
        void apply(float *out, int n);
      };
      void Ramp::apply(float *out, int n) {
        for (int i = 0; i < n; i++) {
          out[i] *= gain;
          gain += step;
        }
      })",
      "may overwrite `gain`", "not computed from it"}},
    {"a method can promise for its object",
     {"vectorize", "a.cpp", R"(struct Image {
        int width, stride;
        unsigned char *pixels;
        unsigned char &at(int x, int y) { return pixels[y * stride + x]; }
        void invert(int y);
      };
      void Image::invert(int y) {
        for (int x = 0; x < width; ++x)
          at(x, y) = 255 - at(x, y);
      })",
      "With `this` declared `restrict`, the loop is vectorized", "in vain"}},
    {"a tile still divides its array",
     {"loops", "a.c", R"(#define N 256
      #define B 32
      double a[N], s[N];
      void f(void) {
        for (int k = 0; k < N; k += B)
          for (int i = 0; i < N; i++)
            for (int j = k; j < k + B; j++)
              s[i] += a[j];
      })",
      "That holds here", "does not fit"}},
    {"two pointers that trade places keep their names",
     {"loops", "a.c", R"(void f(double *restrict u, double *restrict v, int n, int steps) {
        for (int t = 0; t < steps; t++) {
          for (int i = 1; i < n; i++)
            v[i] = u[i - 1];
          double *old = u; u = v; v = old;
        }
      })",
      "and writes `v[", "and writes `u["}},
    {"the least of a list is no loop",
     {"loops", "a.cpp", R"(#include <algorithm>
      int d[9][9];
      void f() {
        for (int i = 1; i < 9; i++)
          for (int j = 1; j < 9; j++)
            d[i][j] = 1 + std::min({d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]});
      })",
      "That holds here", "has 3 loops"}},
    {"no clause takes a section of a std::array",
     {"loops", "a.cpp", R"(#include <array>
      void f(std::array<int, 9> &__restrict c, const int *a) {
        for (int i = 0; i < 5; i++)
          for (int j = 0; j < 5; j++)
            c[i + j] += a[i] * a[j];
      })",
      "We know no OpenMP clause", "c[0:"}},
    {"a cursor and its buffer both go to locals",
     {"vectorize", "a.c", R"(struct writer { char *data; unsigned long pos; } w;
      void put(const char *from, unsigned long n) {
        while (n--)
          w.data[w.pos++] = *from++;
      })",
      "`w.data` copied to a local, and `w.pos` kept in a local", "None of the"}},
    {"a const int sizes a row",
     {"loops", "a.c", R"(void *get(void);
      void f(void) {
        const int n = 6;
        double (*a)[n] = get();
        for (int i = 0; i < n; i++)
          for (int j = 0; j < n; j++)
            a[i][j] = 1;
      })",
      "writes `a[3][2]`", "`a[20]`"}},
    {"a tile may end at a minimum of constants",
     {"loops", "a.c", R"(#define MIN(a, b) ((a) < (b) ? (a) : (b))
      void f(double a[10]) {
        for (int ii = 0; ii < 10; ii += 4)
          for (int i = ii; i < MIN(ii + 4, 10); i++)
            a[i] = 0;
      })",
      "That holds here", "not affine"}},
    {"a band is affine",
     {"loops", "a.c", R"(#define MIN(a, b) ((a) < (b) ? (a) : (b))
      #define MAX(a, b) ((a) > (b) ? (a) : (b))
      void f(int n, double *restrict y, const double *x) {
        for (int i = 0; i < n; i++)
          for (int j = MAX(0, i - 2); j <= MIN(n - 1, i + 2); j++)
            y[i] += x[j] * x[MAX(i - 1, 0)];
      })",
      "That holds here", "not affine"}},
    {"a small size drops no branch",
     {"loops", "a.c", R"(#define N 100
      double f(const double *a) {
        double s = 0;
        for (int i = 0; i < N; i++)
          if (i < 10) s += a[i];
          else s = s * 0.5 + a[i];
        return s;
      })",
      "cannot run in parallel", "a reduction"}},
    {"a small size keeps an odd length odd",
     {"loops", "a.c", R"(#define N 101
      int a[N];
      void f(void) {
        for (int i = 0; i <= N / 2; i++)
          a[i] += a[N - 1 - i];
      })",
      "`N` shown at 9", "cannot run in parallel"}},
    {"a constexpr size may go into std::min",
     {"loops", "a.cpp", R"(#include <algorithm>
      constexpr int N = 10;
      int y[N];
      void f() {
        for (int i = 0; i < N; i++)
          for (int j = i; j < std::min(N, i + 3); j++)
            y[j] += i;
      })",
      "That holds here", "not affine"}},
    {"a private array may be filled by memcpy",
     {"loops", "a.c", R"(double a[12], b[8];
      void f(void) {
        double s[4];
      #pragma omp parallel for private(s)
        for (int i = 0; i < 8; i++) {
          __builtin_memcpy(s, a + i, sizeof s);
          b[i] = s[0] + s[3];
        }
      })",
      "No two iterations touch", "without a value"}},
    {"a global struct can be private",
     {"loops", "a.c", R"(double a[8], b[8];
      struct { double x, y; } q;
      void f(void) {
      #pragma omp parallel for private(q)
        for (int i = 0; i < 8; i++) {
          q.x = a[i];
          q.y = 2;
          b[i] = q.x * q.y;
        }
      })",
      "No two iterations touch", "on another thread"}},
    {"a search for a place is not split from its updates",
     {"vectorize", "a.c", R"(int f(int *a, int n) {
        int best = n - 1;
        for (int i = 0; i < n; i++) {
          a[i] += 1;
          if (a[i] > a[best]) best = i;
        }
        return best;
      })",
      "LLVM leaves it scalar", "With a second loop"}},
    {"a braced minimum is no loop",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      void f(int *d, const int *up, int n) {
        for (int j = 1; j < n; j++)
          d[j] = std::min({up[j] + 1, d[j - 1] + 1, up[j - 1]});
      })",
      "for the loop at line 3", "already gone"}},
    {"an image's own members need restrict on both objects",
     {"vectorize", "a.cpp", R"(struct Image {
        unsigned char *px; int w;
        unsigned char &at(int x, int y) const { return px[y * w + x]; }
      };
      void f(const Image &in, Image &out, int y) {
        for (int x = 0; x < in.w; x++)
          out.at(x, y) = in.at(x, y) / 2;
      })",
      "With `in` and `out` declared `restrict`, the loop is vectorized", "in vain"}},
    {"any_of can count",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      bool f(const int *a, int n) { return std::any_of(a, a + n, [](int x) { return x < 0; }); })",
      "With `std::count_if`, which has no early exit", "no change"}},
    {"a find that only asks whether can count",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      bool f(const int *a, int n) { return n > 0 && std::find(a, a + n, 3) == a + n; })",
      "With `std::count`, which has no early exit", "no change"}},
    {"back_inserter gives way to resize",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      #include <vector>
      void f(const std::vector<int> &v, std::vector<int> &out) {
        std::transform(v.begin(), v.end(), std::back_inserter(out), [](int x) { return x * x; });
      })",
      "With `out` resized before the loop", "no change"}},
    {"floor needs a newer processor",
     {"vectorize", "a.c", R"(float floorf(float);
      void f(const float *in, float *out, int n) {
        for (int i = 0; i < n; i++)
          out[i] = floorf(in[i] * 4) / 4;
      })",
      "A processor with AVX2 needs no call", "libmvec"}},
    {"a store that really meets the load",
     {"motion", "a.c", R"(void f(double *w, int n) {
        for (int i = 0; i < n; i++)
          w[i] /= w[2];
      })",
      "really gets to this cell, in iteration 3", "for all that alias analysis"}},
    {"an inlined loop is not hoisted",
     {"motion", "a.c",
      R"(int total(const int *a, int n);
      void f(float *out, const int *a, int n) {
        for (int i = 0; i < n; i++)
          out[i] = (float)a[i] / total(a, n);
      }
      int total(const int *a, int n) {
        int s = 0;
        for (int i = 0; i < n; i++) s += a[i];
        return s;
      })",
      "`total(a, n)` stays in the loop on line 3: once inlined", "no expression of yours"}},
    {"a virtual call stays, pure or not",
     {"motion", "a.cpp", R"(struct Solver { virtual int size() const; int *cells; void f(); };
      void Solver::f() {
        for (int i = 0; i < size(); ++i)
          cells[i] = 0;
      })",
      "`size()` stays in the loop", "the call only gives a value"}},
    {"a call is named beside a store",
     {"motion", "a.c", R"(int limit; void note(int);
      void f(int *v, int n) {
        for (int i = 0; i < n; i++) {
          if (v[i] < limit) v[i] = 0;
          note(i);
        }
      })",
      "and so may `note(i)`", "for all that alias analysis"}},
    {"a pointer that walks may reach anything",
     {"alias", "a.c", R"(void f(const char *s, int *digits) {
        for (; *s; s++)
          *digits += *s < 58;
      })",
      "`*s` has the type tag `char`", "in every case"}},
    {"a member is told apart by restrict on this",
     {"alias", "a.cpp", R"(struct Account { int *history; int n, balance; void f(); };
      void Account::f() {
        for (int i = 0; i < n; i++)
          balance += history[i];
      })",
      "`restrict` is your promise", "in vain"}},
    {"advice against unrolling is no unrolling",
     {"registers", "a.c", removeKey, "That is its live range", "has unrolled"}},
    {"a list goes by the parameter that holds it", {"ssa", "a.c", removeKey, "`&head", "`&cur"}},
    {"a sum that nothing starts is pointed out",
     {"dataflow", "a.c", R"(int f(int *a, int n) {
        int sum;
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
      })",
      "some path reads it before it has a value", "`a` is live"}},
    {"a constant from one way only is put down to mem2reg",
     {"dataflow", "a.c", R"(int f(int score) {
        int bonus;
        if (score > 90) bonus = 5;
        return bonus == 5 ? score : 0;
      })",
      "On one way `bonus` is never written", "`bonus₂ = 5`. A phi ignores"}},
    {"a constructor takes an address",
     {"ssa", "a.cpp", R"(struct Best { Best(); int place; };
      int f(int n) {
        Best best;
        for (int i = 0; i < n; i++) best.place += i;
        return best.place;
      })",
      "in a call of a constructor", "in `best`"}},
    {"a phase that wraps is no minimum",
     {"vectorize", "a.c", R"(void f(float *restrict out, int n, float phase, float step) {
        for (int i = 0; i < n; i++) {
          out[i] = phase;
          phase += step;
          if (phase >= 1) phase -= 1;
        }
      })",
      "needs the running value of `phase`", "NaN"}},
    {"a check that shuts the vector loop out",
     {"vectorize", "a.c", R"(void f(unsigned char *p, unsigned long n, const unsigned char *key) {
        for (unsigned long i = 0; i < n; i++)
          p[i] ^= key[i % 4];
      })",
      "But that loop can never run", "With `restrict`"}},
    {"a guarded store is cheaper in every iteration",
     {"vectorize", "a.c", R"(void f(float *x, int n) {
        for (int i = 0; i < n; i++)
          if (x[i] < 0) x[i] = 0;
      })",
      "written in every iteration", "stays scalar"}},
    {"a subtracted product keeps its sign",
     {"vectorize", "a.c", R"(void f(const float *in, float *restrict out, int n, float a, float z) {
        for (int i = 0; i < n; i++) {
          float y = in[i] + z;
          z = in[i] - a * y;
          out[i] = y;
        }
      })",
      "in[i] - a * (z + in[i])", "-a *"}},
    {"a test round an inner loop is no bound",
     {"loops", "a.c", R"(void f(int n, int p[][4]) {
        for (int i = 0; i < n; i++) {
          if (p[i][3] == 0) continue;
          for (int c = 0; c < 3; c++) p[i][c] /= p[i][3];
        }
      })",
      "a test that is not affine on line 3", "how often the loop runs"}},
    {"the head of a ring is named",
     {"loops", "a.c", R"(struct Ring { float *data; int head, mask; };
      void f(struct Ring *r, const float *in, int n) {
        for (int i = 0; i < n; i++) {
          r->data[r->head] = in[i];
          r->head = (r->head + 1) & r->mask;
        }
      })",
      "an address made from `r->head`", "a bound or pointer"}},
    {"a subscript goes by the variable that it is cut from",
     {"loops", "a.c", R"(void f(const unsigned char *in, int n, char *out, const char *digits) {
        for (int i = 0; i < n; i++) {
          unsigned v = in[2 * i] << 8 | in[2 * i + 1];
          out[i] = digits[v >> 10];
        }
      })",
      "depends on `v`", "depends on `in"}},
    {"an echo is drawn at sizes that show it",
     {"loops", "a.c", R"(void f(float *a, int n, int delay) {
        for (int i = delay; i < n; i++)
          a[i] += a[i - delay];
      })",
      "dependence", "no such arrow"}},
    {"a scatter along the rows of a graph races",
     {"loops", "a.c", R"(void f(int n, const int *start, const int *to, float *rank) {
      #pragma omp parallel for
        for (int u = 0; u < n; u++)
          for (int e = start[u]; e < start[u + 1]; e++)
            rank[to[e]] += 1;
      })",
      "may write `rank[to[e]]`", "We cannot tell which cell", "-fopenmp"}},
    {"a copy of any length into a shared buffer races",
     {"loops", "a.c", R"(#include <string.h>
      void f(int h, int w, char **image) {
        char spare[1024];
      #pragma omp parallel for
        for (int y = 0; y < h; y++) {
          memcpy(spare, image[y], w);
          memcpy(image[y], spare, w);
        }
      })",
      "writes `spare`", "No two iterations touch", "-fopenmp"}},
    {"copies of whole rows do not race",
     {"loops", "a.c", R"(#include <string.h>
      void f(int h, int w, const float *in, float *out) {
      #pragma omp parallel for
        for (int y = 0; y < h; y++)
          memcpy(out + y * w, in + y * w, w * sizeof(float));
      })",
      "No two iterations touch", "cannot tell", "-fopenmp"}},
    {"a subscript that comes round at 256 races",
     {"loops", "a.c", R"(void f(int n, int *p, int *h) {
      #pragma omp parallel for
        for (int i = 0; i < n; i++) h[i % 256] += p[i];
      })",
      "`i = 256`", "No two iterations touch", "-fopenmp"}},
    {"digits under a lock depend on the order",
     {"loops", "a.c", R"(int f(int n, int *d) {
        int v = 0;
      #pragma omp parallel for
        for (int i = 0; i < n; i++) {
      #pragma omp critical
          v = v * 10 + d[i];
        }
        return v;
      })",
      "may depend on that order", "No two iterations touch", "-fopenmp"}},
    {"the inner loop of a sieve is safe",
     {"loops", "a.c", R"(void f(int n, char *p) {
        for (int i = 2; i * i <= n; i++)
      #pragma omp parallel for
          for (int j = i * i; j <= n; j += i) p[j] = 0;
      })",
      "No two iterations touch", "cannot tell", "-fopenmp"}},
    {"a subscript after a cast is kept",
     {"lds", "a.cu", R"(__global__ void f(float4 *io) {
        __shared__ float tile[32][32];
        int r = threadIdx.x / 8, c = threadIdx.x % 8;
        reinterpret_cast<float4 *>(&tile[r][0])[c] = io[threadIdx.x];
        __syncthreads();
        io[threadIdx.x].x = tile[c][r];
      })",
      "tile[r][0])[c]`", "`tile[r][0]`"}},
    {"the back of a vector is one of its cells",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<double>& a) {
      #pragma omp parallel for
        for (std::size_t i = 0; i < a.size(); i++) a[i] /= a.back();
      })",
      "on another thread", "No two iterations", "-fopenmp"}},
    {"a mutable lambda is shared",
     {"loops", "a.cpp", R"(void f(unsigned* a, int n, unsigned seed) {
        auto next = [seed]() mutable { return seed = seed * 69069u + 1; };
      #pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = next();
      })",
      "on another thread", "No two iterations", "-fopenmp"}},
    {"a counter behind a pointer is shared",
     {"loops", "a.c", R"(void f(int* a, int n) {
        int k = 0, *p = &k;
      #pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = (*p)++;
      })",
      "threads would share `k`", "No two iterations", "-fopenmp"}},
    {"guided chunks may part anywhere",
     {"loops", "a.c", R"(void f(int* a, int n) {
      #pragma omp parallel for schedule(guided, 2)
        for (int i = 0; i < n; i++) a[i / 2] += i;
      })",
      "on another thread", "No two iterations", "-fopenmp"}},
    {"tiles that overlap race",
     {"loops", "a.c", R"(void f(float *a, int tiles, int side) {
      #pragma omp parallel for
        for (int t = 0; t < tiles; t++)
          for (int i = 0; i < side + 2; i++) a[t * side + i] += 1;
      })",
      "on another thread", "No two iterations", "-fopenmp"}},
    {"the store that shortens a string comes first",
     {"motion", "a.c", R"(unsigned long strlen(const char *);
      void f(char *s, int *count) {
        for (unsigned long i = 0; i < strlen(s); i++) {
          ++*count;
          if (s[i] == 10) s[i] = 0;
        }
      })",
      "would shorten the string", "`*count` on line 4 may change"}},
    {"members of a union really overlap",
     {"motion", "a.c", R"(union R { short w; struct { char lo, hi; } b; };
      void f(union R *r, const char *in, char *out, int n) {
        for (int i = 0; i < n; i++) { r->w += in[i]; out[i] = r->b.hi; }
      })",
      "really shares bytes", "`r->w` on line 3 may overwrite it"}},
    {"all but the back of a vector may be scaled by it",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<double>& a) {
        const int n = a.size();
      #pragma omp parallel for
        for (int i = 0; i < n - 1; i++) a[i] /= a.back();
      })",
      "No two iterations", "on another thread", "-fopenmp"}},
    {"a sort goes by its own name",
     {"loops", "a.cpp", R"(#include <algorithm>
      void f(int **rows, int n, int m) {
      #pragma omp parallel for
        for (int i = 0; i < n; i++) std::sort(rows[i], rows[i] + m);
      })",
      "the call to `sort`", "the call to `__", "-fopenmp"}},
    {"a maximum in a short is cut, not shifted",
     {"vectorize", "a.c", R"(short f(const int *a, int n) {
        short m = 0;
        for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];
        return m;
      })",
      "`m` is narrower", "<< 16"}},
    {"the place of a minimum hangs on the minimum",
     {"vectorize", "a.c", R"(int f(const float *a, int n) {
        float m = a[0];
        int at = 0;
        for (int i = 0; i < n; i++) if (a[i] < m) { m = a[i]; at = i; }
        return at;
      })",
      "by the running value of another variable", "integer counter"}},
    {"a limit beside its array is copied",
     {"vectorize", "a.cpp", R"(struct Clamp { int v[64], limit; void f(int n); };
      void Clamp::f(int n) {
        for (int i = 0; i < n; i++) if (v[i] > limit) v[i] = limit;
      })",
      "the loop is vectorized", "changes that we tried helped"}},
    {"a later loop's start value is written in the first",
     {"delicm", "a.c", R"(int energy(const int *restrict a) {
  int sq[8];
  for (int i = 0; i < 8; i++)
    sq[i] = a[i] * a[i];
  int e = 0;
  for (int i = 0; i < 8; i += 2)
    e += sq[i];
  return e;
}
)",
      "writes the start value for the second", "cannot say why"}},
    {"a running maximum has no copy for each trip",
     {"delicm", "a.cpp", R"(#include <algorithm>
#include <vector>
void rowmax(const std::vector<std::vector<int>> &g, std::vector<int> &best) {
  for (size_t i = 0; i < g.size(); i++) {
    int m = g[i][0];
    for (int v : g[i]) m = std::max(m, v);
    best[i] = m;
  }
}
)",
      "does not see the loop on line 4", "If each had its own"}},
    {"a read with two sources finds nothing for sure",
     {"expand", "a.c", R"(void sep(float img[restrict 6][6], float out[restrict 6][6]) {
  float row[6];
  for (int i = 0; i < 6; i++) {
    for (int j = 0; j < 6; j++)
      row[j] = img[i][j] * 2;
    for (int j = 1; j < 5; j++)
      out[i][j] += row[j - 1] - row[j + 1];
  }
}
)",
      "Here that fails", "finds in"}},
    {"a struct is copied member by member",
     {"expand", "a.cpp", R"(struct V2 { float x, y; };
void centers(V2 (&pts)[4][4], V2 *__restrict c) {
  for (int i = 0; i < 4; i++) {
    V2 s = {0, 0};
    for (int j = 0; j < 4; j++) {
      s.x += pts[i][j].x;
      s.y += pts[i][j].y;
    }
    c[i] = s;
  }
}
)",
      "Each member of a struct counts", "may be skipped"}},
    {"a loop that becomes memset is named",
     {"pipeline", "a.c", R"(void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; })",
      "a call of `memset`", "removed the store"}},
    {"an unused static function is said to be kept",
     {"overview", "a.c", R"(static void f(int *a, int n) { for (int i = 0; i < n; i++) a[i]++; }
      static void g(int *a, int n) { for (int i = 0; i < n; i++) a[i]--; }
      void h(int *a) { g(a, 99); })",
      "Nothing calls `f`,", "`g`"}},
    {"a store down a column pays for its addresses",
     {"vectorize", "a.c", R"(float g[99][40];
      void f(float *restrict b, int n) { for (int i = 0; i < n; i++) g[i][0] = b[i]; })",
      "An element costs 4 in the scalar loop", "its own sums"}},
    {"Polly aborts in a trial and in judging the pragma, and the trace goes on",
     {"loops", "escape.c", R"(void f(int m, float b[64][64]) {
        #pragma omp parallel for
        for (int y = 0; y < 16; y++)
          for (int x = 1; x <= 32; x += 2) {
            int k = 0;
            double z = 1;
            while (k < 100 && z < 4) { z = z * z + x; k++; }
            while (k < m) k += x + 1;
            b[y][x] = k;
          }
      })",
      "No two iterations touch a shared cell", "approximate"}},
    {"a later level takes -Ofast back",
     {"vectorize", "a.c", R"(float f(const float *a, int n) {
        float s = 0;
        for (int i = 0; i < n; i++) s += a[i];
        return s;
      })",
      "With fast-math, the loop is vectorized", "no change that is worth", "-Ofast -O3"}},
    {"under fast-math a fix may round",
     {"vectorize", "a.c", R"(float f(const float *a, int n) {
        float s = 0;
        for (int i = 0; i < n; i++) s += a[i];
        return s;
      })",
      "`-fno-trapping-math`, the loop is vectorized", "changes the output",
      "-O3 -ffast-math -ftrapping-math"}},
    {"gcc's pragmas are said to be ignored",
     {"vectorize", "a.c", R"(#pragma GCC optimize("O3,fast-math")
      float f(const float *a, int n) {
        float s = 0;
        for (int i = 0; i < n; i++) s += a[i];
        return s;
      })",
      "Clang ignores the `#pragma GCC optimize` on line 1", "LLVM vectorizes it"}},
    {"a trap on overflow is no call",
     {"vectorize", "a.c", R"(void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] += 7; })",
      "`-ftrapv` dropped, the loop is vectorized", "sadd", "-O2 -ftrapv"}},
    {"no-builtin hides a math function",
     {"vectorize", "a.c", R"(#include <math.h>
      void f(float *a, int n) { for (int i = 0; i < n; i++) a[i] = sinf(a[i]); })",
      "Your flags forbid LLVM to assume", "not in this file",
      "-O3 -fveclib=libmvec -ffast-math -fno-builtin"}},
    {"the user's vector library stays",
     {"vectorize", "a.c", R"(#include <math.h>
      void f(float *a, int n) { for (int i = 0; i < n; i++) a[i] = sinf(a[i]); })",
      "`-fno-math-errno`", "libmvec", "-O3 -fveclib=SVML"}},
    {"g++ reads a .c file as C++",
     {"vectorize", "a.c",
      R"(void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] += static_cast<int>(7.0); })",
      "LLVM vectorizes it", "scalar; the next", "g++ -O2 -c a.c"}},
    {"an int copy of a size has no mask",
     {"vectorize", "a.cpp", R"(#include <vector>
#include <utility>
void f(std::vector<int> &a) {
  int n = a.size();
  for (int i = 0; i < n / 2; ++i)
    std::swap(a[i], a[n - 1 - i]);
})",
      "a.size() - i - 1", "2147483647"}},
    {"a copied data pointer goes by its vector",
     {"vectorize", "a.cpp", R"(#include <vector>
#include <complex>
void f(std::vector<std::complex<float>> &z, const std::vector<std::complex<float>> &w) {
  for (size_t i = 1; i < z.size(); i++)
    z[i] = z[i - 1] + w[i];
})",
      "`z[i]` and `z[i - 1]` touch", "data()["}},
    {"a bound that is read anew is quoted",
     {"loops", "a.cpp", R"(#include <vector>
#include <complex>
void f(std::vector<std::complex<float>> &z, const std::vector<std::complex<float>> &w) {
  for (size_t i = 1; i < z.size(); i++)
    z[i] = z[i - 1] + w[i];
})",
      "`i < z.size()` is worked out from memory anew", "in the outer counters and the sizes"}},
    {"a vector's length has its name",
     {"vectorize", "a.cpp", R"(#include <vector>
#include <algorithm>
struct Stats { int count; int sum; };
void f(const std::vector<int> &marks, Stats &st) {
  std::for_each(marks.begin(), marks.end(), [&](int m) { st.sum += m; st.count++; });
})",
      "With `marks.size()` =", "`st.count`, `st.count`"}},
    {"a row is further than its loop runs",
     {"alias", "a.c", R"(double t[8][10];
      void f(int i) { for (int j = 1; j < 9; j++) t[i][j] = t[i - 1][j]; })",
      "NoAlias", "iterations later"}},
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
    {"a bool hides its OR",
     {"vectorize", "a.c", R"(#include <stdbool.h>
bool any(const bool *a, int n) {
  bool r = false;
  for (int i = 0; i < n; i++) r |= a[i];
  return r;
})",
      "`r` gathered in an `int`, the loop is vectorized", "needs the running value"}},
    {"a bool behind && is gathered in an int",
     {"vectorize", "a.c", R"(#include <stdbool.h>
bool all(const bool *a, int n) {
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && a[i];
  return ok;
})",
      "`ok` gathered in an `int`, the loop is vectorized", "changes that we tried"}},
    {"a ring's index is a counter that wraps",
     {"vectorize", "a.c", R"(float ring[1024];
unsigned get(float *restrict out, unsigned pos, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = ring[pos];
    pos = (pos + 1) & 1023;
  }
  return pos;
})",
      "`pos` is a counter that wraps round", "A reduction keeps"}},
    {"the iterator of packed bits is named",
     {"vectorize", "a.cpp", R"(#include <vector>
int cnt(const std::vector<bool> &v) {
  int c = 0;
  for (bool b : v) c += b;
  return c;
})",
      "The iterator of a `std::vector<bool>`", "‹result›"}},
    {"a while loop may run to its end",
     {"vectorize", "a.c", R"(#include <stddef.h>
int is_ascii(const unsigned char *p, size_t n) {
  const unsigned char *end = p + n;
  while (p < end)
    if (*p++ & 0x80) return 0;
  return 1;
})",
      "no early exit, the loop is vectorized", "We know of no change"}},
    {"a string that is read in the test is measured first",
     {"vectorize", "a.c", R"(#include <stddef.h>
size_t u8len(const char *s) {
  size_t n = 0;
  char c;
  while ((c = *s++)) n += (c & 0xc0) != 0x80;
  return n;
})",
      "by `strlen`", "We know of no change", "-O3 -march=haswell"}},
    {"a test of floats keeps its sense for a NaN",
     {"vectorize", "a.c", R"(int argmin(const float *a, int n) {
  float m = 1e30f; int k = -1;
  for (int i = 0; i < n; i++) if (a[i] <= m) { m = a[i]; k = i; }
  return k;
})",
      "a[i] <= m", "a[i] > m"}},
    {"glibc's table of letters has no symbol",
     {"vectorize", "a.c", R"(#include <stddef.h>
#include <ctype.h>
void upper(char *s, size_t n) {
  for (size_t i = 0; i < n; i++)
    s[i] = toupper((unsigned char)s[i]);
})",
      "table behind toupper", "__ctype"}},
    {"a base and its derived class are not unrelated",
     {"alias", "a.cpp", R"(struct B { int x; };
struct D : B { int y; };
int f(B *b, D *d) { b->x = 1; d->y = 2; return b->x; })",
      "Neither struct holds the other at that place", "Strict aliasing forbids"}},
    {"a cast between types is called what it is",
     {"alias", "a.c", R"(int f(float y) { int x; *(float *)&x = y; return x; })",
      "as `int`, gets what was written as `float`, that breaks strict aliasing",
      "type tag `char`"}},
    {"a union is no breach",
     {"alias", "a.c", R"(union U { int i; float f; };
      int f(union U *u, float *g) { u->f = 1; *g = 2; return u->i; })",
      "a union's members", "breaks strict aliasing"}},
    {"restrict is withheld with its reason",
     {"alias", "a.c", R"(static void add(int *a, const int *b, int n) {
  for (int i = 0; i < n; i++) a[i] += *b;
}
int x[8];
void use(void) { add(x, &x[2], 8); })",
      "would be a false promise", "settles it."}},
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
    {"only a reference that can be assigned gets a caveat",
     {"ssa", "a.cpp", R"(#include <vector>
void rf(const std::vector<int> &v, int &best, int &sum) {
  best = v[0];
  for (int x : v) {
    if (x > best) best = x;
    sum += x;
  }
})",
      "the reference `best`", "the reference `v`"}},
    {"a recurrence that looks ahead says why",
     {"motion", "a.c", R"(int f(unsigned n) {
        for (unsigned d = 2; d * d <= n; d++)
          if (n % d == 0) return 0;
        return 1;
      })",
      "It looks one step ahead", "`d * d` is"}},
    {"a struct by value has a number in each member",
     {"ssa", "a.c", R"(struct P { int x, y; };
      int f(struct P p) { int r = 0; if (p.x > 0) r = 12 / p.y; return r; })",
      "the function returns 3", "divides by zero"}},
    {"a bool gathers the upper half of a long too",
     {"vectorize", "a.cpp", R"(bool f(const long *a, int n) {
        bool r = false;
        for (int i = 0; i < n; i++) r |= a[i] & (1L << 40);
        return r;
      })",
      "`r` gathered in an `int`, the loop is vectorized", "a promise"}},
    {"a pointer that a later loop needs does not crash expansion",
     {"expand", "a.cpp", R"(#include <vector>
      void f(int n, float *t, std::vector<std::vector<float>> &w) {
        for (int i = 0; i < n; i++) t[i] = 1;
        for (int i = 1; i < n; i *= 2) w[i][i] = 2;
      })",
      "Here it expands `t`", "cannot name the cause"}},
};

} // namespace passwalk::test
