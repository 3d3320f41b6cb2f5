#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims openmpClaims{
    {"a pointer misses the thread's copy",
     {"loops", "a.c", R"(double f(int n, double *a) {
        double s = 0, *p = &s;
      #pragma omp parallel for reduction(+: s)
        for (int i = 0; i < n; i++) *p += a[i];
        return s;
      })",
      "misses the copies", "No two iterations"}},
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
    {"an outlined loop is still there",
     {"loops", "a.c", R"(void f(int n, float *a) {
      #pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] += 1;
      })",
      "the loop on line 3", "delete the loop", "-fopenmp"}},
    {"a section that is too short",
     {"loops", "a.c", R"(double h[8], a[100][8];
      void f(void) {
      #pragma omp parallel for reduction(+: h[0:4])
        for (int i = 0; i < 100; i++)
          for (int k = 0; k < 8; k++) h[k] += a[i][k];
      })",
      "The loop reaches `h[7]`", "No two iterations", "-fopenmp"}},
    {"a model for one size only",
     {"loops", "a.c", R"(void f(char *p, int w, int h) {
        for (int y = 0; y < h; y++)
      #pragma omp parallel for
          for (int x = 0; x < w; x++) p[y * w + x] = p[(y * w + x) * 3];
      })",
      "holds only while loop `x` makes at most one trip", "No two iterations touch", "-fopenmp"}},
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
    {"rows of n + 1 do not race",
     {"loops", "a.c", R"(void f(int n, int *a) {
#pragma omp parallel for
        for (int i = 0; i <= n; i++)
          for (int j = 0; j <= n; j++) {
            int steps = 0;
            for (double z = i + j; z < 4; z = z * z + 1) steps++;
            a[i * (n + 1) + j] = steps;
          }
      })",
      "No two iterations touch", "on another thread"}},
    {"rows that overlap at an odd size race",
     {"loops", "a.c", R"(void f(int n, double *a) {
#pragma omp parallel for
        for (int i = 0; i < n; i++)
          for (int j = 0; j < (n + 1) / 2; j++) a[i * (n / 2) + j] += 1;
      })",
      "With `n = 7`", "No two iterations touch"}},
    {"two whole rows are no race",
     {"loops", "a.c", R"(void f(int nx, int ny, double *u) {
#pragma omp parallel for
        for (int i = 0; i < nx + 2; i++) u[(ny + 1) * (nx + 2) + i] = u[ny * (nx + 2) + i];
      })",
      "line 2", "on another thread"}},
    {"a product in the bound hides no race",
     {"loops", "a.c", R"(void f(int n, int m, int *a) {
#pragma omp parallel for
        for (int i = 0; i < n * m; i++) a[i + 100] = a[i];
      })",
      "on another thread", "cannot tell which cell"}},
    {"the place of a maximum",
     {"loops", "argmax.c", R"(int fastestCell(const double *speed, int n, double *out) {
  double fastest = 0; int at = 0;
  #pragma omp parallel for reduction(max: fastest)
  for (int i = 0; i < n; ++i)
    if (speed[i] > fastest) { fastest = speed[i]; at = i; }
  *out = fastest;
  return at;
})",
      "Nothing says which comes first", "lastprivate", "-fopenmp"}},
    {"every thread swaps",
     {"loops", "rod.c", R"(void advance(double *now, double *next, int n, int steps) {
  #pragma omp parallel
  for (int t = 0; t < steps; ++t) {
    #pragma omp for
    for (int i = 1; i < n - 1; ++i) next[i] = now[i - 1] + now[i + 1];
    double *old = now;
    now = next;
    next = old;
  }
})",
      "Every thread of the region runs line 7, which changes the `now`", "No two iterations touch",
      "-fopenmp"}},
    {"one thread swaps",
     {"loops", "rod.c", R"(void advance(double *now, double *next, int n, int steps) {
  #pragma omp parallel
  for (int t = 0; t < steps; ++t) {
    #pragma omp for
    for (int i = 1; i < n - 1; ++i) next[i] = now[i - 1] + now[i + 1];
    #pragma omp single
    { double *old = now; now = next; next = old; }
  }
})",
      "No two iterations touch", "Every thread of the region", "-fopenmp"}},
    {"two boards and a member that picks one",
     {"loops", "life.cpp", R"(struct Life { int boards[2][20][30], active; void step(); };
void Life::step() {
  #pragma omp parallel for
  for (int row = 0; row < 20; ++row)
    for (int col = 0; col < 30; ++col)
      boards[1 - active][row][col] = boards[active][(row + 1) % 20][col];
})",
      "No two iterations touch", "cannot tell", "-fopenmp"}},
    {"a second test does not go by the maximum",
     {"loops", "last.c", R"(int scan(int n, const int *a) {
  int best = 0, neg = -1;
#pragma omp parallel for reduction(max : best) lastprivate(conditional : neg)
  for (int i = 0; i < n; i++) {
    if (a[i] > best) best = a[i];
    if (a[i] < 0) neg = i;
  }
  return best + neg;
})",
      "No two iterations touch", "depends on a running value", "-fopenmp"}},
    {"a swap that one thread calls",
     {"loops", "flip.cpp", R"(#include <utility>
bool isRoot();
void relax(int n, int steps, double *a, double *b) {
#pragma omp parallel
  {
    auto flip = [&] { std::swap(a, b); };
    for (int t = 0; t < steps; t++) {
#pragma omp for
      for (int i = 1; i < n - 1; i++) b[i] = a[i - 1] + a[i + 1];
#pragma omp single
      flip();
      if (isRoot()) std::swap(a, b);
#pragma omp barrier
    }
  }
})",
      "No two iterations touch", "Every thread of the region runs", "-fopenmp"}},
    {"the for is forgotten",
     {"loops", "a.c", R"(double a[100], b[100];
void twice(void) {
  #pragma omp parallel
  for (int i = 0; i < 100; i++) a[i] += b[i];
})",
      "Every thread runs all iterations", "No two iterations touch", "-fopenmp"}},
    {"the wrong size is the stride",
     {"loops", "a.c", R"(void f(int rows, int cols, float *restrict c, const float *restrict x) {
  #pragma omp parallel for
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) c[i * rows + j] += x[i * cols + j];
})",
      "With `rows = 4` and `cols = 8`", "No two iterations touch", "-fopenmp"}},
    {"a nowait casts doubt on the next loop",
     {"loops", "a.c", R"(double a[99], b[99], c[99];
void f(void) {
  #pragma omp parallel
  {
    #pragma omp for nowait
    for (int i = 0; i < 99; i++) a[i] = b[i] * 2;
    #pragma omp for
    for (int i = 0; i < 99; i++) c[i] = a[98 - i];
  }
})",
      "under the `nowait` on line 5", "No two iterations touch", "-fopenmp"}},
    {"a member is summed behind pointers that are members",
     {"loops", "a.cpp", R"(struct Stats { double total; double *data; int n; void f(); };
void Stats::f() {
  #pragma omp parallel for
  for (int i = 0; i < n; i++) total += data[i];
})",
      "It needs `reduction(+: total)`", "Nothing says which comes first", "-fopenmp"}},
    {"a helper shares the work out",
     {"loops", "a.c", R"(static void twice(double *a, int n) {
  #pragma omp for
  for (int i = 0; i < n; i++) a[i] *= 2;
}
void f(double *a, int n) {
  #pragma omp parallel
  for (int t = 0; t < 3; t++) twice(a, n);
})",
      "No two iterations touch", "shares nothing out", "-fopenmp"}},
    {"a guard keeps the rows apart",
     {"loops", "a.c", R"(void f(float *a, int n, int k) {
  if (k > n) return;
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < k; j++) a[i * n + j] *= 2;
})",
      "No two iterations touch", "on another thread", "-fopenmp"}},
};

} // namespace passwalk::test
