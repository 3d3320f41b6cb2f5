#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims storageClaims{
    {"a constructor's stores stay out of the region",
     {"delicm", "a.cpp", builtVector, "nothing to do", "Polly stops"}},
    {"a vector's memory goes by its name",
     {"expand", "a.cpp", builtVector, "`b[0]` is", "block of line"}},
    {"rows under constant sizes",
     {"expand", "a.c", R"(void f(int n, double A[n][n + 1]) {
        for (int k = 0; k < n; k++)
          for (int i = k + 1; i < n; i++) {
            double by = A[i][k] / A[k][k];
            for (int j = k; j <= n; j++) A[i][j] -= by * A[k][j];
          }
      })",
      "`A[1][0]`", "`A[9]`"}},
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
    {"a pointer that a later loop needs does not crash expansion",
     {"expand", "a.cpp", R"(#include <vector>
      void f(int n, float *t, std::vector<std::vector<float>> &w) {
        for (int i = 0; i < n; i++) t[i] = 1;
        for (int i = 1; i < n; i *= 2) w[i][i] = 2;
      })",
      "Here it expands `t`", "cannot name the cause"}},
    {"a table filled by diagonals",
     {"expand", "a.c", R"(void f(int n, int *p, int *m) {
        for (int len = 2; len <= n; len++)
          for (int i = 0; i <= n - len; i++) {
            int j = i + len - 1;
            m[i * n + j] = 1 << 30;
            for (int k = i; k < j; k++) {
              int q = m[i * n + k] + m[(k + 1) * n + j] + p[i] * p[k + 1];
              if (q < m[i * n + j]) m[i * n + j] = q;
            }
          }
      })",
      "`q`", "Polly stops"}},
    {"the lab opens on what is reused",
     {"expand", "a.c", R"(void f(double A[8][8], double *restrict x, double *restrict y) {
  for (int i = 0; i < 8; i++) {
    double sum = 0;
    for (int j = 0; j < 8; j++) sum += A[i][j] * x[j];
    y[i] = sum;
  }
})",
      "`sum` causes", "No cell of `y` is written twice"}},
};

} // namespace passwalk::test
