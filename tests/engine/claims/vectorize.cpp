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
    {"two sums that come back together",
     {"vectorize", "a.cpp", R"(#include <utility>
      std::pair<double, double> f(const double *v, int n) {
        double s = 0, q = 0;
        for (int i = 0; i < n; i++) { s += v[i]; q += v[i] * v[i]; }
        return {s, q};
      })",
      "With fast-math, the loop is vectorized", "None of the"}},
    {"bounds that clamp takes by reference",
     {"vectorize", "a.cpp", R"(#include <algorithm>
      void f(float *v, int n, const float &lo, const float &hi) {
        for (int i = 0; i < n; i++) v[i] = std::clamp(v[i], lo, hi);
      })",
      "`lo` and `hi` copied to locals, the loop is vectorized", "in vain"}},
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
    {"a cursor and its buffer both go to locals",
     {"vectorize", "a.c", R"(struct writer { char *data; unsigned long pos; } w;
      void put(const char *from, unsigned long n) {
        while (n--)
          w.data[w.pos++] = *from++;
      })",
      "`w.data` copied to a local, and `w.pos` kept in a local", "None of the"}},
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
    {"a store down a column pays for its addresses",
     {"vectorize", "a.c", R"(float g[99][40];
      void f(float *restrict b, int n) { for (int i = 0; i < n; i++) g[i][0] = b[i]; })",
      "An element costs 4 in the scalar loop", "its own sums"}},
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
    {"a vector's length has its name",
     {"vectorize", "a.cpp", R"(#include <vector>
#include <algorithm>
struct Stats { int count; int sum; };
void f(const std::vector<int> &marks, Stats &st) {
  std::for_each(marks.begin(), marks.end(), [&](int m) { st.sum += m; st.count++; });
})",
      "With `marks.size()` =", "`st.count`, `st.count`"}},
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
    {"a bool gathers the upper half of a long too",
     {"vectorize", "a.cpp", R"(bool f(const long *a, int n) {
        bool r = false;
        for (int i = 0; i < n; i++) r |= a[i] & (1L << 40);
        return r;
      })",
      "`r` gathered in an `int`, the loop is vectorized", "a promise"}},
    {"a swap through accessors is a promise too",
     {"vectorize", "a.cpp", R"(#include <vector>
      struct M { int rows, cols; std::vector<double> data;
        double &operator()(int i, int j) { return data[i * cols + j]; }
        double operator()(int i, int j) const { return data[i * cols + j]; } };
      void f(const M &A, const M &B, M &C) {
        for (int i = 0; i < A.rows; i++)
          for (int j = 0; j < B.cols; j++)
            for (int k = 0; k < A.cols; k++) C(i, j) += A(i, k) * B(k, j);
      })",
      "your promise that the arrays do not overlap", "no reason"}},
    {"a division by a shared value is no read",
     {"vectorize", "a.c",
      R"(void f(double *v, double *d, int n) { for (int i = 0; i < n; i++) v[i] /= *d; })",
      "the dearest part is `v[i] / ", "is reading"}},
    {"one local's name starts another's",
     {"vectorize", "a.cpp", R"(#include <string>
      void f(std::string &s) {
        for (std::size_t i = 0; i < s.size() / 2; i++) std::swap(s[i], s[s.size() - 1 - i]);
      })",
      "may overwrite `s.size()`, which", "data()ize"}},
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
    {"the last of equal minima",
     {"vectorize", "a.c", R"(int f(const int *v, int n) {
        int m = 0;
        for (int i = 1; i < n; i++) if (v[i] <= v[m]) m = i;
        return m;
      })",
      "another for its place", "no change"}},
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
    {"a swap that serves one channel only is no fix",
     {"vectorize", "a.c", R"(void f(float **out, const float *in, int n, int ch) {
        for (int i = 0; i < n; i++)
          for (int c = 0; c < ch; c++) out[c][i] = in[i * ch + c];
      })",
      "`vectorize(assume_safety)`", "only if `ch` is 1", "-O3 -march=x86-64-v3"}},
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
    {"a vector library without tanh",
     {"vectorize", "gelu.c", R"(#include <math.h>
void gelu(float *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] = 0.5f * x[i] * (1 + tanhf(0.79788f * x[i]));
})",
      "With `-fno-math-errno`, the loop is vectorized", "-fveclib"}},
    {"a filter whose state is a member",
     {"vectorize", "filter.cpp",
      R"(struct LowPass { float z, k; float tick(float in) { return z += k * (in - z); } };
void smooth(LowPass &f, float *buf, int n) {
  for (int i = 0; i < n; ++i) buf[i] = f.tick(buf[i]);
})",
      "needs `f.z` from the one before", "None of the"}},
    {"the start of a ranges algorithm",
     {"vectorize", "any.cpp", R"(#include <algorithm>
#include <vector>
bool anyNegative(const std::vector<int> &v) {
  return std::ranges::any_of(v, [](int x) { return x < 0; });
})",
      "`v.data()` at first", "`std::ranges::any_of` at first", "-O3 -std=c++20"}},
    {"long names keep their subscripts",
     {"vectorize", "heat.c", R"(struct field { double temperature[64][64], next[64][64]; };
void advance(struct field *field, int row) {
  for (int column = 1; column < 63; column++)
    field->next[row][column] = field->temperature[row][column] + field->temperature[row][column + 1];
})",
      "is read from memory at first, then holds the previous iteration's "
      "`field->temperature[row][column + 1]`",
      "starts at `field"}},
    {"a flag under two comparisons",
     {"vectorize", "flag.c", R"(int inRange(const int *a, int n, int lo, int hi) {
  int ok = 1;
  for (int i = 0; i < n; i++)
    if (a[i] < lo || a[i] > hi)
      ok = 0;
  return ok;
})",
      "as the test can hide it. With `ok`", "only if the new value is always the same"}},
    {"a swap at the top of the loop keeps each variable's start",
     {"vectorize", "a.cpp", R"(#include <utility>
int f(int n) {
  int a = 0, b = 1;
  while (n-- > 0) { std::swap(a, b); b += a; }
  return a;
})",
      "`b` is `1` at first", "`a` is `1`"}},
    {"no swap of loops that needs rows of one cell",
     {"vectorize", "a.cpp", R"(#include <algorithm>
void f(const float *src, float *dst, int w, int h) {
  auto at = [&](int x, int y) { return src[std::clamp(y, 0, h - 1) * w + std::clamp(x, 0, w - 1)]; };
  for (int y = 0; y < h; ++y)
    for (int x = 0; x < w; ++x)
      dst[y * w + x] = (at(x - 1, y) + at(x, y) + at(x + 1, y)) / 3;
})",
      "`dst` declared `restrict`, and AVX2", "only if `w` is 1"}},
    {"an empty span has no largest element to compare",
     {"vectorize", "a.cpp", R"(#include <span>
#include <algorithm>
int biggest(std::span<const int> xs) {
  return *std::max_element(xs.begin(), xs.end());
})",
      "the output stayed the same", "changes the output"}},
    {"a check within one array that always fails",
     {"vectorize", "a.c", R"(#define V 100
void floyd(int dist[V][V]) {
  for (int k = 0; k < V; k++)
    for (int i = 0; i < V; i++)
      for (int j = 0; j < V; j++)
        if (dist[i][k] + dist[k][j] < dist[i][j])
          dist[i][j] = dist[i][k] + dist[k][j];
})",
      "ran at no size that we tried", "it is cheaper"}},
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
    {"a check for the whole outer loop fails, until a cell is copied",
     {"vectorize", "a.c", R"(void f(double *a, int n) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; j++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
})",
      "It does run with `a[i * n + k]` copied", "never enters the loop"}},
    {"a read behind && is the cost",
     {"vectorize", "a.c",
      R"(void f(const unsigned char *restrict a, const unsigned char *restrict count, unsigned char *restrict next, int n) {
  for (int i = 0; i < n; i++) next[i] = count[i] == 3 || (count[i] == 2 && a[i]);
})",
      "`a[i]` read whatever the test before it gives", "helped"}},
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
    {"no ranges before C++20",
     {"vectorize", "a.cpp", R"(#include <algorithm>
int f(const int *a) { return *std::max_element(a, a + 999); })",
      "`std::max_element` keeps the place", "std::ranges", "-std=c++17"}},
    {"a null check stays",
     {"vectorize", "a.c", R"(int f(const char *mask, const int *a, int n) {
  int c = 0;
  for (int i = 0; i < n; i++) c += (!mask || mask[i]) && a[i] > 0;
  return c;
})",
      "LLVM leaves it scalar", "whatever the test before it gives"}},
    {"a bounds check stays",
     {"vectorize", "a.c", R"(void f(const float *restrict a, int *restrict up, int n, int m) {
  for (int i = 0; i < n; i++) up[i] = i < m && a[i] < a[i + 1];
})",
      "LLVM leaves it scalar", "whatever the test before it gives"}},
    {"a cell that the loop may reach is not copied",
     {"vectorize", "a.c", R"(float a[100];
void f(int n) {
  for (int i = 0; i < n; i++) a[i] = a[i] - a[64];
})",
      "LLVM leaves it scalar", "copied to a local"}},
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
};

} // namespace passwalk::test
