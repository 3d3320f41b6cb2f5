// Loops over arrays of numbers.

#include "tests/engine/likeness/rows.h"

namespace passwalk::test {
namespace {

void addLoopRows() {
  const Rows limits({"vectorize", "limits.c",
                     "int over(int n, int *a, float *b, int x) {\n for (int i = 0; i < n; i++)\n"
                     " a[i] = (a[i] > 1000) + (b[i] < 0.25f);\n return x > 300;\n}"});
  limits.same("the same tests, put another way", {{"> 1000", ">= 1001"}, {"> 300", ">= 301"}});
  limits.different("a cell at the limit", {{"> 1000", ">= 1000"}}, "instead of");
  limits.different("a float at the limit", {{"< 0.25f", "<= 0.25f"}}, "instead of");
  limits.different("a parameter at the limit", {{"> 300", ">= 300"}}, "x = 300");

  const Rows ramp({"vectorize", "ramp.c",
                   "void ramp(int *a, int n) {\n for (int i = 0; i < n; i++)\n a[i] = 3 * i;\n}"});
  ramp.same("restrict, static, a pragma, a temporary and other names",
            {{"void", "static void"},
             {"int *a, int n", "int *restrict to, long count"},
             {" for", "#pragma clang loop vectorize(enable)\n for"},
             {"< n", "< count"},
             {"a[i] = 3 * i;", "{ int t = i + i; to[i] = t + i; }"}});
  ramp.different("a wrong cell, under a new name",
                 {{"*a", "*to"}, {"a[i] = 3 * i", "to[i] = i == 3 ? 7 : 3 * i"}},
                 R"(^`to\[3\]` is 7 instead of 9 with n = 13$)");
  ramp.different("the work deleted", {{"a[i] = 3 * i", ""}}, "instead of");
  ramp.different("no remainder", {{"< n", "< n / 4 * 4"}}, R"(`a\[12\]`.* instead of 36)");
  ramp.different("right for small sizes", {{"< n", "< n && i < 300"}}, "instead of 900");
  ramp.different("one too many", {{"< n", "<= n"}}, R"(`a\[13\]` is 39)");
  ramp.different("out of bounds", {{"i = 0", "i = -1"}}, R"(line 3.*`a\[-1\]`.*out of bounds)");
  ramp.notRun("for ever", {{"i++", "i += 0"}}, "still running");
  ramp.notRun("another parameter", {{"int n", "int n, int k"}}, "signature.*3 parameters");
  ramp.notRun("another type", {{"int *a", "float *a"}}, "signature.*`a`");
  ramp.notRun("another function", {{"ramp", "slope"}}, "original has no function `slope`");

  const Rows positive({"vectorize", "positive_sum.c", example("vectorize/positive_sum.c")});
  positive.different("the test deleted", {{"if (a[i] > 0)", ""}}, "return value");
  positive.different("a constant", {{"return s", "return 0"}}, "return value is 0");
  positive.different("never set", {{"s = 0", "s"}}, "return value is undefined");

  const Rows floats({"vectorize", "float_sum.c", example("vectorize/float_sum.c")});
  floats.different("backwards", {{"a[i]", "a[n - 1 - i]"}}, "return value");
  const Rows product({"vectorize", "axpy.c",
                      "void f(float *a, float k, int n) { for (int i = 0; i < n; i++) "
                      "a[i] = k * a[i] + k; }"});
  product.same("no contraction",
               {{"a[i] = k * a[i] + k;", "{ float t = k * a[i]; a[i] = t + k; }"}});
  product.different("fused", {{"k * a[i] + k", "__builtin_fmaf(k, a[i], k)"}}, "instead of");
}

void addNestRows() {
  const QString nest = "#define N 1024\ndouble A[N][N];\nvoid f(void) {\n"
                       "for (int i = 1; i < N; i++) for (int j = 0; j < N - 1; j++)\n"
                       "A[i][j] = A[i-1][j] / 2; }";
  const Rows::Edits interchange{{"for (int i = 1; i < N; i++) ", ""},
                                {"j++)", "j++) for (int i = 1; i < N; i++)"}};
  const Rows rows({"loops", "rows.c", nest});
  rows.same("interchanged", interchange);
  rows.notRun("the size macro cut down", {{"1024", "2"}}, "`A` has another size");
  Rows({"loops", "skewed.c", QString(nest).replace("[j] /", "[j+1] /")})
      .different("interchanged", interchange, R"(^`A\[2\]\[0\]` .* with N = 64$)");
  Rows({"loops", "wavefront.c", example("loops/wavefront.c")})
      .different("rows of n", {{"j <= i", "j < i"}}, R"(^`A\[1\]\[1\]` )");
  Rows({"loops", "solve.c", example("loops/solve.c")}).same("only small sizes fit");
  Rows({"loops", "histogram.c", example("loops/histogram.c")}).same("data as subscripts");
  Rows({"loops", "printing.c", example("loops/printing.c")})
      .different("nothing printed", {{"printf", "//"}}, R"(printed text is `""`)");
  Rows({"delicm", "row_sums.c", example("delicm/row_sums.c")})
      .same("no scalar", {{"double s", "x[i]"}, {"s +=", "x[i] +="}, {"x[i] = s;", ""}});
  Rows({"expand", "temporary.c", example("expand/temporary.c")})
      .same("split, with a new global",
            {{"void", "double u[1000];\nvoid"},
             {"t = a[i] + b[i];", "u[i] += a[i] + b[i]; } for (int i = 0; i < n; i++) {"},
             {"t * t", "u[i] * u[i]"}});
}

void addOtherRows() {
  const Rows cxx({"alias", "scale.cpp",
                  "int limit;\nvoid scale(int &out, const int &k) { out = k * limit; }"});
  cxx.same("static", {{"void", "static void"}, {"int limit", "static int limit"}});
  cxx.different("a constant", {{"int limit", "const int limit = 13"}}, "with limit = 23");
  Rows({"alias", "escape.c", example("alias/escape.c")})
      .sameInPart("an unknown call", {}, "`remember`.* compared and not run");
  Rows({"alias", "idle.c", "void idle(int *a) { int t = *a; }"})
      .notRun("as it is", {}, "no output");
  Rows({"alias", "before.c", "int f(int *a) { return a[-1]; }"})
      .notRun("as it is", {}, "original stops.*out of bounds");
  Rows({"alias", "twice.ll", "define i32 @f(i32 %x) {\n %y = add i32 %x, %x\n ret i32 %y\n}"})
      .different("squared", {{"add", "mul"}},
                 "^the return value is 169 instead of 26 with x = 13$");
  Rows({"loops", "two_passes.isl", example("loops/two_passes.isl")})
      .notRun("as it is", {}, "no code to run");
}

Rows loopOf(const char* name, const QString& parameters, const QString& body) {
  return Rows({"alias", name,
               "long f(" + parameters + ", int n) { long s = 0; for (int i = 0; i < n; i++) {\n" +
                   body + "\n} return s; }"});
}

/// Edits that agree with the original on small, ordinary numbers.
void addHiddenDifferenceRows() {
  loopOf("wide.c", "long double *a", "a[i] *= 2;").different("tripled", {{"2", "3"}}, "`a");
  loopOf("last_digit.c", "long double *a", "a[i] /= 3;")
      .different("through a double", {{"a[i] /= 3", "a[i] = (double)(a[i] / 3)"}}, "`a");
  loopOf("complex.c", "_Complex float *a", "a[i] *= 0.25f;")
      .different("an eighth", {{"0.25f", "0.125f"}}, "real part of a");
  const Rows bits = loopOf("bits.c", "int *a",
                           "struct { unsigned lo : 4, hi : 4; } p; p.lo = a[i]; p.hi = 1; "
                           "a[i] = p.lo + p.hi;");
  bits.different("a constant", {{"p.lo + p.hi", "12345"}}, "is 12345");
  bits.same("a mask", {{"p.lo + p.hi", "(a[i] & 15) + 1"}});
  loopOf("unset.c", "int *a", "int t = 7; a[i] = t;")
      .different("set on one path", {{"t = 7", "t; if (a[i] > 3) t = 7"}}, "is undefined");
  loopOf("words.c", "int *a", R"(int printf(const char *, ...); printf("%d apples\n", a[i]);)")
      .different("other words", {{"apples", "pears"}}, "printed text.*pears");

  const Rows sum = loopOf("sum.c", "int *a", "s += a[i];");
  sum.different("summed in an int", {{"long s", "int s"}}, "return value");
  sum.different("through a short", {{"a[i]", "(short)a[i]"}}, "return value");
  sum.different("counted in a short", {{"a[i]", "a[(unsigned short)i]"}}, "n = 70001$");
  loopOf("small_sum.c", "int *a", "s = (int)s + a[i];")
      .same("widened, where the original would overflow", {{"(int)s", "s"}});
  loopOf("matches.c", "int *a", "s += a[i] == 0;")
      .different("counted in a byte", {{"long s", "unsigned char s"}}, "return value");
  const Rows scaled = loopOf("scaled.c", "int *a, int k", "s += (long)a[i] * (k < 0 ? 0 : k);");
  scaled.different("a parameter that is never negative", {{"k < 0 ? 0 : k", "k"}}, "k = -");
  scaled.different("a parameter of 24 bits", {{": k", ": k % (1 << 24)"}}, "return value");
  loopOf("mean.c", "unsigned *a", "a[i] = ((long)a[i] + a[i + 1]) / 2;")
      .different("not widened", {{"(long)", ""}}, "`a");
}

void addCoverageRows() {
  Rows({"ssa", "mode.c",
        "void f(int n, int *a, int mode) { for (int i = 0; i < n; i++) "
        "{ if (mode) { if (a[i] > 9) break; } else a[i] = 1; } }"})
      .different("only with the switch off", {{"= 1", "= 2"}}, "mode = 0");
  Rows({"ssa", "early.c",
        "int f(int n, int *a) { for (int i = 0; i < n; i++) a[i - 1] = i; return n; }"})
      .notRun("only an empty loop stays in bounds", {{"= i;", "= 2 * i;"}}, "out of bounds");
  Rows({"ssa", "rare.c",
        "void f(int *a) { a[0] = 1;\nif (a[1] * a[1] == 1234321 + a[2]) a[3] = 1; }"})
      .sameInPart("a line is out of reach", {{"a[3] = 1", "a[3] = 2"}}, "all of line 2");
}

void addLopsidedRows() {
  const Rows sift({"vectorize", "sift.c", R"(void sift(int *h, int n, int i) {
      while (2 * i + 1 < n) {
        int c = 2 * i + 1;
        if (c + 1 < n && h[c + 1] > h[c]) c++;
        if (h[i] >= h[c]) break;
        int t = h[i]; h[i] = h[c]; h[c] = t;
        i = c;
      }
    })"});
  sift.same("a shift", {{"c = 2 * i", "c = (i << 1)"}});
  sift.different("past the last child", {{"c + 1 < n", "c + 1 <= n"}}, "`h[[]");
  sift.different("a tie", {{"] > h[c]", "] >= h[c]"}}, "`h[[]");

  const Rows find({"vectorize", "find.c", R"(int find(const char *t, int n, const char *p, int m) {
      int found = 0;
      for (int i = 0; i + m <= n; i++) {
        int j = 0;
        while (j < m && t[i + j] == p[j]) j++;
        found += j == m;
      }
      return found;
    })"});
  find.different("every second start", {{"i++", "i += 2"}}, "return value");

  const Rows blur(
      {"vectorize", "blur.c", R"(void blur(const int *in, int *out, int w, int h, int r) {
      for (int y = r; y < h - r; y++)
        for (int x = r; x < w - r; x++) out[y * w + x] = in[(y - r) * w + x] + in[y * w + x + r];
    })"});
  blur.different("the wrong side", {{"x + r]", "x - r]"}}, "r = 1");

  const Rows pixels({"vectorize", "pixels.c", R"(void shade(char *p, int w, int h, int stride) {
      for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) p[y * stride + 4 * x] = x + 2 * y;
    })"});
  pixels.same("column by column", {{"for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)",
                                    "for (int x = 0; x < w; x++) for (int y = 0; y < h; y++)"}});
  pixels.different("a path for rows with no gap", {{"for (int y", "if (stride != w) for (int y"}},
                   "stride = 13");
  pixels.different("a path for one stride", {{"for (int y", "if (stride != 1) for (int y"}},
                   "stride = 1");
}

} // namespace

void addEditsOfLoops() {
  addLoopRows();
  addNestRows();
  addOtherRows();
  addHiddenDifferenceRows();
  addCoverageRows();
  addLopsidedRows();
}

} // namespace passwalk::test
