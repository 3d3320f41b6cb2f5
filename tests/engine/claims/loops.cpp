#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims loopsClaims{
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
    {"a method misses the thread's copy",
     {"loops", "a.cpp",
      R"(struct Sum { long all; void add(int x) { all += x; } void f(int *a, int n); };
      void Sum::f(int *a, int n) { for (int i = 0; i < n; i++) add(a[i]); })",
      "We know no OpenMP clause", "reduction(+: all)"}},
    {"a second counter",
     {"loops", "a.c",
      "void f(int n, int *b) { int k = 0; for (int i = 0; i < n; i++) { b[k] = i; k += 2; } }",
      "needs `linear(k: 2)`", "cannot run in parallel"}},
    {"an exit in the library",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<int> &out, int n) { for (int i = 0; i < n; i++) out.push_back(i); })",
      "inside out.push_back(i) may throw", "more than one place"}},
    {"a clamp is one statement",
     {"loops", "a.cpp", R"(#include <algorithm>
      void f(float *a, float *b, int n) { for (int i = 0; i < n; i++) b[i] = std::clamp(a[i], 0.f, 1.f); })",
      "`S[3]` reads `a[3]`, and writes `b[3]`", "running value"}},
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
    {"a walk backwards",
     {"loops", "a.cpp", R"(#include <vector>
      void f(std::vector<int> &v) { for (auto it = v.rbegin(); it != v.rend(); ++it) *it *= 2; })",
      "`S[3]` reads `v[4]`", "noalias"}},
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
    {"a valarray has its loops",
     {"loops", "a.cpp", R"(#include <valarray>
      void f(std::valarray<double> &a, const std::valarray<double> &b) { a += b; })",
      "`f` has 1 loop", "no loop of its own"}},
    {"a loop goes by its own counter",
     {"loops", "a.c", R"(#define N 100
      double a[N], b[N];
      void f(void) {
        int j = 0;
        for (int i = 0; i < N; i++)
          b[j++] = a[i];
      })",
      "loop i still needs", "loop j"}},
    {"OpenMP takes one counter",
     {"loops", "a.c", R"(void f(int n, int *restrict a, const int *b) {
        for (int i = 0, j = n - 1; i < n; i++, j--)
          a[j] = b[i];
      })",
      "a `for` header with just one counter", "under OpenMP."}},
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
    {"a bound that is read anew is quoted",
     {"loops", "a.cpp", R"(#include <vector>
#include <complex>
void f(std::vector<std::complex<float>> &z, const std::vector<std::complex<float>> &w) {
  for (size_t i = 1; i < z.size(); i++)
    z[i] = z[i - 1] + w[i];
})",
      "`i < z.size()` is worked out from memory anew", "in the outer counters and the sizes"}},
    {"LU on a variable-length array",
     {"loops", "a.c", R"(void f(int n, double A[n][n]) {
        for (int k = 0; k < n; k++)
          for (int i = k + 1; i < n; i++) {
            A[i][k] /= A[k][k];
            for (int j = k + 1; j < n; j++) A[i][j] -= A[i][k] * A[k][j];
          }
      })",
      "That holds here", "assumptions fail"}},
    {"LU on a flat array",
     {"loops", "a.c", R"(void f(int n, double *A) {
        for (int k = 0; k < n; k++)
          for (int i = k + 1; i < n; i++) {
            A[i * n + k] /= A[k * n + k];
            for (int j = k + 1; j < n; j++) A[i * n + j] -= A[i * n + k] * A[k * n + j];
          }
      })",
      "That holds here", "not affine"}},
    {"a triangle that starts at the last row",
     {"loops", "a.c", R"(void f(int n, double A[n][n]) {
        for (int i = n - 1; i >= 0; i--)
          for (int j = i + 1; j < n; j++) A[j][i] += A[i][i];
      })",
      "That holds here", "assumptions fail"}},
    {"sizes that suit a product of two",
     {"loops", "a.cpp", R"(#include <vector>
      struct M { int rows, cols; std::vector<double> data;
        double &operator()(int i, int j) { return data[i * cols + j]; }
        double operator()(int i, int j) const { return data[i * cols + j]; } };
      void f(M &A, int k) {
        for (int i = k + 1; i < A.rows; i++)
          for (int j = k; j < A.cols; j++) A(i, j) -= A(i, k) * A(k, j);
      })",
      "reads it. A read after a write", "assumptions fail"}},
    {"the start of a loop is to blame",
     {"loops", "a.c", R"(void f(long *ways, const int *coins, int m, int n) {
        for (int k = 0; k < m; k++)
          for (int s = coins[k]; s < n; s++) ways[s] += 1;
      })",
      "`s = coins[k]` depends", "`s < n` depends"}},
    {"Greek counters",
     {"loops", "a.c",
      R"(void f(int höhe, double *A) { for (int α = 1; α < höhe; α++) A[α] = A[α - 1]; })",
      "`1 ≤ α < höhe`", "__"}},
    {"rows of n + 1",
     {"loops", "a.c", R"(void f(int m, int n, int *dp) {
        for (int i = 1; i <= m; i++)
          for (int j = 1; j <= n; j++) dp[i * (n + 1) + j] = dp[(i - 1) * (n + 1) + j - 1] + 1;
      })",
      "`S[4,5]` reads `dp[3][4]`, and writes `dp[4][5]`", "does not fit"}},
    {"a radius in both row and column",
     {"loops", "a.c", R"(void f(int w, int h, int r, float *in, float *restrict out) {
        for (int y = r; y < h - r; y++)
          for (int x = r; x < w - r; x++)
            for (int i = -r; i <= r; i++) out[y * w + x] += in[(y + i) * w + x - r];
      })",
      "That holds here", "assumptions fail"}},
    {"a mirrored image",
     {"loops", "a.c", R"(void f(int w, int h, char *in, char *out) {
        for (int y = 0; y < h; y++)
          for (int x = 0; x < w; x++)
            for (int c = 0; c < 3; c++) out[(y * w + x) * 3 + c] = in[(y * w + w - 1 - x) * 3 + c];
      })",
      "That holds here", "does not fit"}},
    {"rows of half the width",
     {"loops", "a.c", R"(void f(int w, int h, float *in, float *out) {
        for (int y = 0; y < h / 2; y++)
          for (int x = 0; x < w / 2; x++) out[y * (w / 2) + x] = in[2 * y * w + 2 * x];
      })",
      "That holds here", "not affine"}},
    {"red and black are one statement",
     {"loops", "a.c", R"(void f(int n, double *u) {
        for (int color = 0; color < 2; color++)
          for (int i = 1; i < n - 1; i++)
            for (int j = 1 + (i + color) % 2; j < n - 1; j += 2) u[i * n + j] = u[i * n + j - 1];
      })",
      "`S` runs 36 times", "phi of j"}},
    {"neighbours by whole rows, with a halo",
     {"loops", "a.c", R"(void f(int n, double *u, double *restrict v) {
        for (int i = 1; i <= n; i++)
          for (int j = 1; j <= n; j++) { int c = i * (n + 2) + j; v[c] = u[c - (n + 2)] + u[c + n + 2]; }
      })",
      "`S[4,5]` reads `u[3][5]` and `u[5][5]`", "may overlap on line"}},
    {"planes and rows with a halo",
     {"loops", "a.c", R"(void f(int nx, int ny, int nz, double *u) {
        int sx = nx + 2, sxy = (nx + 2) * (ny + 2);
        for (int k = 1; k <= nz; k++)
          for (int j = 1; j <= ny; j++)
            for (int i = 1; i <= nx; i++) { int c = k * sxy + j * sx + i; u[c] = u[c + sxy]; }
      })",
      "`S[2,4,5]` reads `u[3][4][5]`", "does not run in every iteration"}},
    {"a row's length in a struct",
     {"loops", "a.c", R"(struct G { int nx, ny; double *u; };
      void f(struct G *g) {
        for (int j = 1; j < g->ny; j++)
          for (int i = 0; i < g->nx; i++) g->u[j * g->nx + i] = g->u[(j - 1) * g->nx + i];
      })",
      "That holds here", "not affine"}},
    {"one size for two nests in main",
     {"loops", "a.c",
      R"(int scanf(const char *, ...); void *malloc(unsigned long); void use(double *);
      int main(void) {
        int n;
        scanf("%d", &n);
        double *a = malloc(999);
        for (int i = 0; i <= n; i++) for (int j = 0; j <= n; j++) a[i * (n + 1) + j] = i;
        for (int i = 1; i <= n; i++) for (int j = 0; j <= n; j++) a[i * (n + 1) + j] += a[j];
        use(a);
      })",
      "With `n = 8`, `S", "n2"}},
    {"a pixel keeps its three subscripts",
     {"loops", "a.c", R"(void f(int w, int h, char a[h][w][3]) {
        for (int y = 0; y < h; y++)
          for (int x = 0; x < w; x++)
            for (int c = 0; c < 3; c++) a[y][x][c] = 0;
      })",
      "`S[1,3,0]` reads nothing, and writes `a[1][3][0]`", "`a[1][9]`"}},
    {"the step of a range-for is no statement",
     {"loops", "a.cpp", R"(#include <vector>
      void f(const std::vector<int> &weights, std::vector<long> &ways, int W) {
        for (const int &w : weights)
          for (int c = W; c >= w; c--) ways[c] += ways[c - w];
      })",
      "`S` runs", "`S2`"}},
    {"one cell is one size",
     {"loops", "a.c", R"(void f(int n, int W, int *w, long *ways) {
        for (int i = 0; i < n; i++)
          for (int j = w[i]; j <= W; j++) ways[j] += ways[j - w[i]];
      })",
      "reads `ways[4]`", "reads `ways[10]`"}},
    {"the first of two loops on a line",
     {"loops", "a.c", R"(int K, a[99][99];
      void f(void) { for (int s = 0; s < (1 << K); s++) for (int b = 0; b < K; b++) a[s][b] = 1; })",
      "`s < (1 << K)`", "`b < K` is"}},
    {"a square is to blame, and no read",
     {"loops", "a.c", R"(int n, a[99];
      void f(void) { for (int i = 2; i * i <= n; i++) a[i] = 1; })",
      "not affine", "from memory anew"}},
    {"a shifted size is a size",
     {"loops", "a.c",
      R"(void f(int n, int *a) { for (int i = 0; i < (n >> 1); i++) a[i] = a[n - 1 - i]; })",
      "With `n = 8`, `S` runs 4 times", "not affine"}},
    {"a quotient of two sizes is a size",
     {"loops", "a.c",
      R"(void f(int n, int m, int *a) { for (int i = 0; i < n / m; i++) a[i] = 0; })",
      "With `n = 8` and `m = 2`, `S` runs 4 times", "not affine"}},
    {"a bound that is a float",
     {"loops", "a.c", R"(void f(int n, int *a) { for (int i = 0; i < n * 0.5; i++) a[i] = 1; })",
      "`i < n * 0.5` compares floats", "only known as the loop runs"}},
    {"a heap's subscripts",
     {"loops", "a.c",
      R"(void f(int n, int *t) { for (int i = 1; i < n; i++) t[i >> 1] = t[i << 1 | 1]; })",
      "`S[4]` reads `t[9]`, and writes `t[2]`", "not affine"}},
    {"a cell that a call may change is two sizes",
     {"loops", "a.c", R"(void more(void);
      void f(int *w, int *a) { long n = w[0]; more(); for (long i = n; i < w[0]; i++) a[i] = a[i - 1]; })",
      "A read after a write", "runs 0 times"}},
    {"outer counter that steps in its test",
     {"loops", "back.c", R"(void back(int n, double **A, double *x) {
  for (int i = n; i--;)
    for (int j = i + 1; j < n; j++)
      x[i] -= A[i][j] * x[j];
})",
      "`i + 1 ≤ j < n`", "`i ≤ j < n`"}},
    {"a stencil whose vectors are swapped",
     {"loops", "heat.cpp", R"(#include <vector>
void heat(std::vector<double> &u, std::vector<double> &v, int n, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) v[i] = u[i - 1] + u[i + 1];
    u.swap(v);
  }
})",
      "reads `u[2]` and `u[4]`, and writes `v[3]`", "llvm.sideeffect"}},
    {"a row and a column of the halo",
     {"loops", "halo.c", R"(void halo(double *u, int nx, int ny) {
  for (int i = 0; i < nx + 2; i++) u[i] = u[nx + 2 + i];
  for (int j = 0; j < ny + 2; j++) u[j * (nx + 2)] = u[j * (nx + 2) + 1];
})",
      "`S` runs 10 times", "does not fit its row"}},
    {"a table before a feared scalar",
     {"loops", "edit.c", R"(int table[101][101];
void edit(const char *a, int n, const char *b, int m) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int cost = a[i - 1] != b[j - 1];
      int best = table[i - 1][j - 1] + cost;
      if (table[i - 1][j] < best) best = table[i - 1][j];
      table[i][j] = best;
    }
})",
      "writes `table[3][5]`, and", "writes `cost`, and `S1[4,5]` reads it. A read"}},
    {"a generator keeps its loops to itself",
     {"loops", "draw.cpp", R"(#include <random>
unsigned sum(std::mt19937 &generator, int n) {
  unsigned total = 0;
  for (int i = 0; i < n; ++i) total += generator();
  return total;
})",
      "`sum` has 1 loop", "generator["}},
    {"a sort in each row",
     {"loops", "rows.cpp", R"(#include <algorithm>
void rows(int *a, int n, int m) {
  for (int i = 0; i < n; i++) std::sort(a + i * m, a + i * m + m);
})",
      "stops at a call inside std::sort(", "a call to a call"}},
    {"a member is the cursor",
     {"loops", "a.cpp", R"(#include <span>
#include <cstddef>
struct Writer {
  unsigned char *buf;
  std::size_t pos;
  void put(unsigned char b) { buf[pos++] = b; }
  void xor_all(std::span<const unsigned char> in, unsigned char key);
};
void Writer::xor_all(std::span<const unsigned char> in, unsigned char key) {
  for (auto b : in) put(b ^ key);
})",
      "`pos` lives in memory and changes in the loop", "sum of counters"}},
    {"a bound that the loop does change",
     {"loops", "a.c", R"(#include <string.h>
void f(char *s) {
  for (size_t i = 0; i < strlen(s); i++) s[i] ^= 1;
})",
      "but the output changes", "models the loop."}},
};

} // namespace passwalk::test
