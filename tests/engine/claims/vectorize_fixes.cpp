// The changes that the vectorize lab tries, offers or withholds.

#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims vectorizeFixClaims{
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
    {"rows of a local vector",
     {"vectorize", "a.cpp", R"(#include <vector>
      int f(int n) {
        std::vector<std::vector<int>> ways(n, std::vector<int>(n, 1));
        for (int y = 1; y < n; y++)
          for (int x = 1; x < n; x++) ways[y][x] = ways[y - 1][x] + ways[y][x - 1];
        return ways[n - 1][n - 1];
      })",
      "ways[y", "ways.size() +"}},
    {"a function that the vector library lacks",
     {"vectorize", "a.c", R"(float tanhf(float);
      void f(float *a, int n) { for (int i = 0; i < n; i++) a[i] = tanhf(a[i]); })",
      "each lane still calls the scalar `tanhf`", "no change", "-O3 -march=skylake-avx512"}},
    {"the end of a string",
     {"vectorize", "a.c", R"(long f(const char *s) {
        long count = 0;
        for (; *s; s++) count += *s == 'a' || *s == 'e';
        return count;
      })",
      "found first, by `strlen`, the loop is vectorized", "We know of no change",
      "-O3 -march=skylake-avx512"}},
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
    {"a check that shuts the vector loop out",
     {"vectorize", "a.c", R"(void f(unsigned char *p, unsigned long n, const unsigned char *key) {
        for (unsigned long i = 0; i < n; i++)
          p[i] ^= key[i % 4];
      })",
      "But that loop can never run", "With `restrict`"}},
    {"a limit beside its array is copied",
     {"vectorize", "a.cpp", R"(struct Clamp { int v[64], limit; void f(int n); };
      void Clamp::f(int n) {
        for (int i = 0; i < n; i++) if (v[i] > limit) v[i] = limit;
      })",
      "the loop is vectorized", "changes that we tried helped"}},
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
    {"one local's name starts another's",
     {"vectorize", "a.cpp", R"(#include <string>
      void f(std::string &s) {
        for (std::size_t i = 0; i < s.size() / 2; i++) std::swap(s[i], s[s.size() - 1 - i]);
      })",
      "may overwrite `s.size()`, which", "data()ize"}},
    {"the last of equal minima",
     {"vectorize", "a.c", R"(int f(const int *v, int n) {
        int m = 0;
        for (int i = 1; i < n; i++) if (v[i] <= v[m]) m = i;
        return m;
      })",
      "another for its place", "no change"}},
    {"a swap that serves one channel only is no fix",
     {"vectorize", "a.c", R"(void f(float **out, const float *in, int n, int ch) {
        for (int i = 0; i < n; i++)
          for (int c = 0; c < ch; c++) out[c][i] = in[i * ch + c];
      })",
      "`vectorize(assume_safety)`", "only if `ch` is 1", "-O3 -march=x86-64-v3"}},
    {"a vector library without tanh",
     {"vectorize", "gelu.c", R"(#include <math.h>
void gelu(float *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] = 0.5f * x[i] * (1 + tanhf(0.79788f * x[i]));
})",
      "With `-fno-math-errno`, the loop is vectorized", "-fveclib"}},
    {"the start of a ranges algorithm",
     {"vectorize", "any.cpp", R"(#include <algorithm>
#include <vector>
bool anyNegative(const std::vector<int> &v) {
  return std::ranges::any_of(v, [](int x) { return x < 0; });
})",
      "`v.data()` at first", "`std::ranges::any_of` at first", "-O3 -std=c++20"}},
    {"a flag under two comparisons",
     {"vectorize", "flag.c", R"(int inRange(const int *a, int n, int lo, int hi) {
  int ok = 1;
  for (int i = 0; i < n; i++)
    if (a[i] < lo || a[i] > hi)
      ok = 0;
  return ok;
})",
      "as the test can hide it. With `ok`", "only if the new value is always the same"}},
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
};

} // namespace passwalk::test
