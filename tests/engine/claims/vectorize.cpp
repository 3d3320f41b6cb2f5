#include "tests/engine/claims/claims.h"

namespace passwalk::test {
namespace {

const char* const widestChange = R"(double fmax(double, double);
double now[64][64];
double f(void) {
  double most = 0;
#pragma omp parallel for reduction(max: most)
  for (int y = 1; y < 63; y++)
    for (int x = 1; x < 63; x++)
      most = fmax(most, now[y][x] - now[y - 1][x]);
  return most;
})";

const char* const plainSum =
    "void f(float *a, const float *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }";

} // namespace

const Claims vectorizeClaims{
    {"a phi for the counter's next value",
     {"vectorize", "a.c", R"(void f(const double *u, double *restrict v, unsigned long n) {
        for (unsigned long i = 1; i + 1 < n; i++) v[i] = u[i - 1] + u[i + 1];
      })",
      "its own value (`i + 1` and `i`)", "`i` starts at `2`"}},
    {"an inner counter's start",
     {"vectorize", "a.c", R"(void f(int n, const double *restrict u, double *restrict x) {
        for (int i = n - 1; i >= 0; i--) {
          double s = 0;
          for (int j = i + 1; j < n; j++) s -= u[i * n + j] * x[j];
          x[i] = s;
        }
      })",
      "Its trip count is a number worked out from", "- j`"}},
    {"the loop that merges the threads' results",
     {"vectorize", "a.c", widestChange, "the loop at line 7", "volatile or atomic", "-fopenmp"}},
    {"an OpenMP loop that lost its mark",
     {"vectorize", "a.c", widestChange, "the loop at line 7", "already gone", "-fopenmp"}},
    {"a neighbour that is carried along",
     {"vectorize", "a.c", R"(void f(int *v, int n) {
        for (int j = 0; j < n; j++)
          if (v[j] > v[j + 1]) { int t = v[j]; v[j] = v[j + 1]; v[j + 1] = t; }
      })",
      "the running value of", "`v[j + 1] = v[j + 1]`"}},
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
    {"a check that -Os forbids",
     {"vectorize", "a.c", plainSum, "where it optimises for size. With `a` declared `restrict`",
      "no way to build", "-Os -march=haswell"}},
    {"strict floats",
     {"vectorize", "a.c", plainSum, "With `-fno-trapping-math`, the loop is vectorized",
      "experimental", "-O2 -ftrapping-math"}},
    {"a level without the vectorizer",
     {"vectorize", "a.c", plainSum, "Your flags switch the vectorizer off", "`max(0, n) + 1`",
      "-Oz"}},
    {"a vector loop that is deleted again",
     {"vectorize", "a.c", R"(void f(char *d, unsigned long n, const char *k) {
        for (unsigned long i = 0; i < n; i++) d[i] ^= k[i % 4];
      })",
      "But that loop can never run: it needs 128", "after all later passes",
      "-O3 -march=skylake-avx512"}},
    {"a start that is a distance too",
     {"vectorize", "a.c",
      R"(void f(float *b, int n, int d) { for (int i = d; i < n; i++) b[i] += b[i - d]; })",
      "the vector body runs", "only the scalar fallback"}},
    {"a loop that loses its mark is not called gone",
     {"vectorize", "a.c", binarySearch, "LLVM leaves it scalar", "already gone"}},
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
    {"floor needs a newer processor",
     {"vectorize", "a.c", R"(float floorf(float);
      void f(const float *in, float *out, int n) {
        for (int i = 0; i < n; i++)
          out[i] = floorf(in[i] * 4) / 4;
      })",
      "A processor with AVX2 needs no call", "libmvec"}},
    {"a phase that wraps is no minimum",
     {"vectorize", "a.c", R"(void f(float *restrict out, int n, float phase, float step) {
        for (int i = 0; i < n; i++) {
          out[i] = phase;
          phase += step;
          if (phase >= 1) phase -= 1;
        }
      })",
      "needs the running value of `phase`", "NaN"}},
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
    {"a store down a column pays for its addresses",
     {"vectorize", "a.c", R"(float g[99][40];
      void f(float *restrict b, int n) { for (int i = 0; i < n; i++) g[i][0] = b[i]; })",
      "An element costs 4 in the scalar loop", "its own sums"}},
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
    {"a division by a shared value is no read",
     {"vectorize", "a.c",
      R"(void f(double *v, double *d, int n) { for (int i = 0; i < n; i++) v[i] /= *d; })",
      "the dearest part is `v[i] / ", "is reading"}},
    {"a check over the outer loop that cannot pass",
     {"vectorize", "a.c", R"(void f(int n, double A[n][n], double *x, double *b) {
        // Clang vectorizes this under -mllvm -hoist-runtime-checks=false.
        for (int i = n - 1; i >= 0; i--) {
          x[i] = b[i];
          for (int j = i + 1; j < n; j++) x[i] -= A[i][j] * x[j];
          x[i] /= A[i][i];
        }
      })",
      "as that loop moves `x[i]` backwards", "no reason", "-O2 -ffast-math"}},
    {"a knapsack gets sizes that pass its check",
     {"vectorize", "a.c", R"(void f(int *best, int W, int w, int v) {
        for (int c = W; c >= w; c--) best[c] = best[c] > best[c - w] + v ? best[c] : best[c - w] + v;
      })",
      "the vector body runs", "is bypassed"}},
    {"a pointer that moves by a variable",
     {"vectorize", "a.c", R"(int f(const int *a, int stride, int h) {
        int s = 0;
        for (int y = 0; y < h; y++, a += stride) s += *a;
        return s;
      })",
      "`a` is a pointer that moves by a step which is no constant", "(`y` and `a`)",
      "-O3 -march=x86-64-v3"}},
    {"a call does not hide the store",
     {"vectorize", "a.c", R"(long lrintf(float);
      struct T { signed char *data; int len; };
      void f(struct T *t, const float *x) { for (int i = 0; i < t->len; i++) t->data[i] = lrintf(x[i]); })",
      "the store to `t->data[i]` may overwrite `t->len`", "may change `t->len`",
      "-O3 -march=x86-64-v3"}},
    {"a wider target needs no edit beside it",
     {"vectorize", "a.c", R"(float sqrtf(float);
      struct B { float x, y, z, m; };
      float f(const struct B *b, int i, int n) {
        float a = 0;
        for (int j = 0; j < n; j++) {
          if (i == j) continue;
          float dx = b[j].x - b[i].x, dy = b[j].y - b[i].y, r = sqrtf(dx * dx + dy * dy);
          a += b[j].m * dx / (r * r * r);
        }
        return a;
      })",
      "With AVX-512, the loop", "and AVX-512", "-O2 -ffast-math"}},
    {"a filter whose state is a member",
     {"vectorize", "filter.cpp",
      R"(struct LowPass { float z, k; float tick(float in) { return z += k * (in - z); } };
void smooth(LowPass &f, float *buf, int n) {
  for (int i = 0; i < n; ++i) buf[i] = f.tick(buf[i]);
})",
      "needs `f.z` from the one before", "None of the"}},
    {"long names keep their subscripts",
     {"vectorize", "heat.c", R"(struct field { double temperature[64][64], next[64][64]; };
void advance(struct field *field, int row) {
  for (int column = 1; column < 63; column++)
    field->next[row][column] = field->temperature[row][column] + field->temperature[row][column + 1];
})",
      "is read from memory at first, then holds the previous iteration's "
      "`field->temperature[row][column + 1]`",
      "starts at `field"}},
    {"a swap at the top of the loop keeps each variable's start",
     {"vectorize", "a.cpp", R"(#include <utility>
int f(int n) {
  int a = 0, b = 1;
  while (n-- > 0) { std::swap(a, b); b += a; }
  return a;
})",
      "`b` is `1` at first", "`a` is `1`"}},
    {"a whole number starts a sum of doubles",
     {"vectorize", "a.cpp", R"(#include <numeric>
double f(const double *v, int n) { return std::accumulate(v, v + n, 0); })",
      "`0` makes it an `int`", "With fast-math"}},
    {"both extremes go by their places",
     {"vectorize", "a.cpp", R"(#include <algorithm>
int f(const int *v, int n) {
  auto [low, high] = std::minmax_element(v, v + n);
  return *high - *low;
})",
      "`std::minmax_element` keeps the place", "next value of a value"}},
    {"a sample is long enough for a check to pay off",
     {"vectorize", "a.cpp", R"(#include <vector>
void f(std::vector<long> &ways, int coin, int amount) {
  for (int a = coin; a <= amount; ++a) ways[a] += ways[a - coin];
})",
      "Every result agrees", "never ran"}},
    {"a helper writes through a reference",
     {"vectorize", "a.cpp", R"(inline void swapv(float &a, float &b) { float t = a; a = b; b = t; }
void f(float *key, int n, int s) {
  for (int i = 0; i < n; i++)
    if (key[i] > key[i+s]) swapv(key[i], key[i+s]);
})",
      "writes `key[i]` only under", "writes `a`"}},
    {"a CRC becomes a table",
     {"vectorize", "a.c", R"(unsigned f(unsigned c) {
  for (int k = 0; k < 8; k++) c = (c & 1) ? 0xEDB88320u ^ (c >> 1) : c >> 1;
  return c;
})",
      "recognised a CRC", "nothing uses its results"}},
    {"a short loop that is scalar here is gone for real",
     {"vectorize", "a.c",
      R"(void f(float *out, const int *at, const float *in, const float *weights, int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++) out[at[i]] += in[i + k] * weights[k];
})",
      "it unrolls this loop before the loop vectorizer sees it", "vectorizes this loop"}},
    {"a swap at the end of the loop keeps each variable's start",
     {"vectorize", "a.cpp", R"(#include <utility>
int f(int n) {
  int a = 0, b = 1;
  while (n-- > 0) { a += b; std::swap(a, b); }
  return a;
})",
      "`b` is `1` at first", "`a` is `1`"}},
    {"a count above a threshold has cases of both kinds",
     {"vectorize", "a.c",
      R"(int f(const int *a, int n) { int c = 0; for (int i = 0; i < n; i++) if (a[i] >= 60) c++; return c; })",
      "The horizontal reduction", "and gets 0."}},
    {"three variables go round",
     {"vectorize", "a.c", R"(int f(int n, int a, int b, int c) {
  for (int i = 0; i < n; i++) { int t = a; a = b; b = c; c = t ^ i; }
  return a;
})",
      "the previous iteration's `b`", "`t` is"}},
    {"no vector registers",
     {"vectorize", "a.c",
      R"(int f(const int *a, int n) { int c = 0; for (int i = 0; i < n; i++) if (a[i] >= 60) c++; return c; })",
      "has no vector registers", "gave no reason", "-O2 -mno-sse"}},
    {"std::abs keeps its name",
     {"vectorize", "a.cpp", R"(#include <cmath>
float f(const float *a, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += std::abs(a[i]);
  return s;
})",
      "std::abs(a[i])", "fabs("}},
    {"the cell that a loop's test reads",
     {"vectorize", "a.c", R"(int f(const char *s, char c) {
  for (int i = 0; s[i]; i++) if (s[i] == c) return 1;
  return 0;
})",
      "`s[i]` is read from memory at first", "a value made from"}},
    {"a shift that was a product",
     {"vectorize", "a.c", R"(unsigned f(const unsigned *s, int n) {
  unsigned h = 0;
  for (int i = 0; i < n; i++) h = h * 32 + s[i];
  return h;
})",
      "made of a multiplication by a power of two", "A reduction only adds"}},
    {"a valarray has no data()",
     {"vectorize", "a.cpp", R"(#include <valarray>
void f(std::valarray<unsigned char> &v) {
  for (std::size_t i = 0; i < v.size(); i++) v[i] += 1;
})",
      "`&v[0]`", "data()"}},
    {"a counter that starts like another variable",
     {"vectorize", "a.c", R"(void fib(long *out, int n) {
  long a = 0, b = 1;
  for (int i = 0; i < n; i++) {
    long next = a + b;
    out[i] = a;
    a = b;
    b = next;
  }
})",
      "its own value (`i`)", "its own value (`a`)"}},
};

} // namespace passwalk::test
