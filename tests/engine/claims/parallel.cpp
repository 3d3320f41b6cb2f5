// What the loops lab says of dependences, and of loops that could run in parallel.

#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims parallelClaims{
    {"a running sum that another sum reads",
     {"loops", "a.c", R"(unsigned f(const unsigned char *p, long n) {
        unsigned low = 1, high = 0;
        for (long i = 0; i < n; i++) { low += p[i]; high += low; }
        return high << 16 | low;
      })",
      "cannot run in parallel", "it is parallel"}},
    {"the last match",
     {"loops", "a.c", R"(int f(int n, int *a) {
        int last = -1;
        for (int i = 0; i < n; i++) if (a[i] == 7) last = i;
        return last;
      })",
      "lastprivate(conditional: last)", "cannot run in parallel"}},
    {"one vector in two loops is one array",
     {"loops", "a.cpp", R"(#include <vector>
      int f(int n) {
        std::vector<int> a(n), b(n);
        for (int i = 0; i < n; i++) a[i] = a[i] + i;
        for (int i = 0; i < n; i++) b[i] = a[i];
        return b[0];
      })",
      "A read after a write is a RAW dependence", "`a2"}},
    {"a diagonal, from its end",
     {"loops", "a.c", R"(void f(int n, double A[n][n], double x[n]) {
        for (int i = n - 1; i >= 0; i--) {
          for (int j = i + 1; j < n; j++) x[i] -= A[i][j] * x[j];
          x[i] /= A[i][i];
        }
      })",
      // 28 along the rows, and 28 from each x[j] to the rows above it.
      "With `n = 8`, there are 56 such arrows", "assumptions fail"}},
    {"the halves of a complex sum",
     {"loops", "a.cpp", R"(#include <complex>
      std::complex<double> f(const std::complex<double> *z, int n) {
        std::complex<double> s{};
        for (int i = 0; i < n; i++) s += z[i];
        return s;
      })",
      "We know no OpenMP clause", "s2"}},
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
    {"no clause takes a section of a std::array",
     {"loops", "a.cpp", R"(#include <array>
      void f(std::array<int, 9> &__restrict c, const int *a) {
        for (int i = 0; i < 5; i++)
          for (int j = 0; j < 5; j++)
            c[i + j] += a[i] * a[j];
      })",
      "We know no OpenMP clause", "c[0:"}},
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
    {"an echo is drawn at sizes that show it",
     {"loops", "a.c", R"(void f(float *a, int n, int delay) {
        for (int i = delay; i < n; i++)
          a[i] += a[i - delay];
      })",
      "dependence", "no such arrow"}},
    {"a cell of a flat matrix is a reduction",
     {"loops", "a.c", R"(void f(int n, double *a, double *b, double *c) {
        for (int i = 0; i < n; i++)
          for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
      })",
      "`reduction(+: c[i * n + j:1])`", "no OpenMP clause"}},
    {"a row and a bound share a size",
     {"loops", "a.c", R"(void f(int n, int m, int ld, int *A) {
        for (int i = m; i < n; i++) {
          A[i * ld + i] = 0;
          for (int j = 1; j < n - 1; j++) A[j * ld + i] = A[(n - 1) * ld + j];
        }
      })",
      "That holds here", "we found no dependence"}},
    {"two halves of a product of sizes",
     {"loops", "a.c",
      R"(void f(int w, int h, int *a) { for (int i = 0; i < w * h; i++) a[w * h + i] = a[i]; })",
      "there is no RAW dependence", "two runs touch"}},
    {"two rings in turn",
     {"loops", "ring.cpp", R"(struct Rings { double cells[2][40]; void run(int steps); };
void Rings::run(int steps) {
  for (int step = 0; step < steps; ++step)
    for (int cell = 0; cell < 40; ++cell)
      cells[(step + 1) % 2][cell] = cells[step % 2][(cell + 39) % 40] + cells[step % 2][(cell + 1) % 40];
})",
      "A loop is parallel if", "never comes round"}},
    {"the rows of a std::array are filled",
     {"loops", "rows.cpp", R"(#include <array>
void stripes(std::array<std::array<double, 16>, 16> &a) {
  for (int i = 0; i < 16; i++) a[i].fill(i);
})",
      "parallel", "can model no loop"}},
    {"two rows are swapped",
     {"loops", "rows.cpp", R"(#include <utility>
void exchange(double (*a)[64], double (*b)[64], int n) {
  for (int i = 0; i < n; i++) std::swap(a[i], b[i]);
})",
      "parallel", "can model no loop"}},
    {"one member counts while another is read",
     {"loops", "a.cpp", R"(struct C { int hits, limit; void f(const int *v, int n); };
void C::f(const int *v, int n) {
  for (int i = 0; i < n; ++i)
    if (v[i] > limit) ++hits;
})",
      "With `reduction(+: hits)` it is parallel", "by default"}},
    {"a member is handed to std::max",
     {"loops", "a.cpp", R"(#include <algorithm>
struct Meter { float peak; void f(const float *in, int n); };
void Meter::f(const float *in, int n) {
  for (int i = 0; i < n; ++i) peak = std::max(peak, in[i]);
})",
      "`reduction(max: peak)`", "no OpenMP clause"}},
    {"a dependence that needs a negative size",
     {"loops", "a.c", R"(void f(int *best, int room, int weight, int gain) {
  for (int w = room; w >= weight; --w)
    best[w] = best[w - weight] + gain;
})",
      "only if `weight` is negative", "At other sizes, two runs"}},
};

} // namespace passwalk::test
