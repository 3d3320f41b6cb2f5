#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims wholeCompileClaims{
    {"a constructor has no row", {"overview", "a.cpp", builtVector, "has 1 loop", "2 loops"}},
    {"a string ends",
     {"pipeline", "a.c", R"(unsigned long strlen(const char *);
      void f(char *s) {
        for (int i = 0, j = strlen(s) - 1; i < j; i++, j--) { char t = s[i]; s[i] = s[j]; s[j] = t; }
      })",
      "always gave the results", "out of bounds"}},
    {"a built-in's getter", {"pipeline", "a.hip", gridStride, "`threadIdx.x`", "get_x"}},
    {"the stub of a kernel",
     {"pipeline", "a.cl", rowSums, "only pass its arguments on",
      "they cost. Here it changed nothing"}},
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
    {"a loop made with goto is listed once",
     {"overview", "a.c", R"(void f(int *a, int n) {
        int i = 0;
      again:
        if (i >= n) return;
        a[i++] *= 2;
        goto again;
      })",
      "has 1 loop", "2 loops"}},
    {"a loop that becomes memset is named",
     {"pipeline", "a.c", R"(void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; })",
      "a call of `memset`", "removed the store"}},
    {"an unused static function is said to be kept",
     {"overview", "a.c", R"(static void f(int *a, int n) { for (int i = 0; i < n; i++) a[i]++; }
      static void g(int *a, int n) { for (int i = 0; i < n; i++) a[i]--; }
      void h(int *a) { g(a, 99); })",
      "Nothing calls `f`,", "`g`"}},
};

} // namespace passwalk::test
