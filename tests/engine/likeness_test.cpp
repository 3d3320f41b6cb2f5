#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

using namespace passwalk;

namespace {

using Verdict = Likeness::Verdict;

struct Original {
  const char* lab;
  const char* name;
  QString source;
};

QString example(const QString& path) {
  QFile file(":/examples/" + path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : "";
}

/// Each edit replaces a text that is in the source.
class Rows {
public:
  using Edits = std::vector<std::pair<QString, QString>>;
  explicit Rows(Original original) : original_(std::move(original)) {}

  void same(const char* tag, const Edits& edits = {}) const {
    add(tag, edits, Verdict::Same, "^$");
  }
  void sameInPart(const char* tag, const Edits& edits, const QString& pattern) const {
    add(tag, edits, Verdict::Same, pattern);
  }
  void different(const char* tag, const Edits& edits, const QString& pattern) const {
    add(tag, edits, Verdict::Different, pattern);
  }
  void notRun(const char* tag, const Edits& edits, const QString& pattern) const {
    add(tag, edits, Verdict::NotRun, pattern);
  }

private:
  void add(const char* tag, const Edits& edits, Verdict verdict, const QString& pattern) const {
    QString edited = original_.source;
    for (const auto& [from, to] : edits) {
      QVERIFY2(edited.contains(from), tag);
      edited.replace(from, to);
    }
    QTest::addRow("%s: %s", original_.name, tag)
        << original_.lab << original_.name << original_.source << edited
        << static_cast<int>(verdict) << pattern;
  }

  Original original_;
};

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

void addContainerRows() {
  const Rows even({"vectorize", "even.cpp", R"(#include <vector>
    std::vector<int> even(const std::vector<int>& v) {
      std::vector<int> r;
      for (int x : v) if (x % 2 == 0) r.push_back(x);
      return r;
    })"});
  even.same("room is reserved", {{"> r;", "> r; r.reserve(v.size());"}});
  even.different("negative odd numbers pass", {{"== 0", "!= 1"}}, R"(^`r\.size\(\)` is)");

  const Rows drop({"vectorize", "drop.cpp", R"(#include <algorithm>
    #include <vector>
    void drop(std::vector<int>& v) {
      for (auto i = v.begin(); i != v.end();) i = *i < 5 ? v.erase(i) : i + 1;
    })"});
  drop.same(
      "other leftovers lie past the end",
      {{"for (auto i = v.begin(); i != v.end();) i = *i < 5 ? v.erase(i) : i + 1;",
        "v.erase(std::remove_if(v.begin(), v.end(), [](int x) { return x < 5; }), v.end());"}});

  const Rows image({"vectorize", "image.cpp", R"(#include <vector>
    void invert(std::vector<int>& px, int w, int h) {
      for (int i = 0; i < w * h; i++) px[i] = 255 - px[i];
    })"});
  image.notRun("the size may be the product", {{"w * h", "px.size()"}}, "past the end");
  image.different("a row is left out", {{"w * h", "w * (h - 1)"}}, "px");

  const Rows stars({"ssa", "stars.cpp", R"(#include <string>
    std::string stars(std::string s) {
      std::string r;
      for (char& c : s) r += c = '*';
      return r;
    })"});
  const QString loop = "for (char& c : s) r += c = '*';";
  stars.same("made at once, with the copy left alone", {{loop, "r.assign(s.size(), '*');"}});
  stars.different("another sign", {{"'*'", "'+'"}}, R"(^`r\[0\]` is 43 instead of 42)");

  const Rows equal({"vectorize", "equal.cpp", R"(#include <vector>
    bool equal(const std::vector<int>& a, const std::vector<int>& b) {
      if (a.size() != b.size()) return false;
      for (std::size_t i = 0; i < a.size(); i++) if (a[i] != b[i]) return false;
      return true;
    })"});
  equal.same("with the library's operator",
             {{"if (a.size() != b.size()) return false;", "return a == b;"}});
  equal.different("sizes are not compared", {{"a.size() != b.size()", "false"}},
                  R"(b\.size\(\) = )");
  equal.different("the last cell is left out", {{"i < a", "i + 1 < a"}},
                  "is true instead of false");
}

void addClassRows() {
  const Rows image({"vectorize", "image.cpp", R"(struct Image {
      int width() const { return w; }
      int w, h;
      unsigned char *pixels;
    };
    void blend(Image &a, const Image &b) {
      for (int i = 0; i < a.width() * a.h; ++i)
        a.pixels[i] = (a.pixels[i] + b.pixels[i]) / 2;
    })"});
  image.same("a shift", {{"/ 2", ">> 1"}});
  image.different("the sum wraps", {{"= (a.", "= (unsigned char)(a."}}, "a.pixels");
  image.different("a square", {{"* a.h", "* a.w"}}, "a.pixels");

  const Rows clamp({"vectorize", "clamp.cpp", R"(#include <algorithm>
    struct Image {
      unsigned char &at(int x, int y) { return pixels[y * w + x]; }
      int w, h;
      unsigned char *pixels;
    };
    void brighten(Image &a, int by) {
      for (int y = 0; y < a.h; ++y)
        for (int x = 0; x < a.w; ++x)
          a.at(x, y) = std::clamp(a.at(x, y) + by, 0, 255);
    })"});
  clamp.different("no floor", {{", 0, 255", ", -999, 255"}}, "instead of 0 with by = -");

  const Rows view({"vectorize", "view.cpp", R"(#include <string_view>
    int spaces(std::string_view s) { int n = 0; for (char c : s) n += c == ' '; return n; })"});
  view.different("a byte counts", {{"int n", "unsigned char n"}},
                 R"(is 4 instead of 260 with s\.size\(\) = 260)");

  const Rows text({"vectorize", "text.cpp", R"(#include <string>
    std::string masked(std::string_view in, char key) {
      std::string out;
      out.reserve(in.size());
      for (unsigned i = 0; i < in.size(); ++i) out += in[i] ^ key;
      return out;
    })"});
  text.sameInPart("sized first", {{"reserve", "resize"}, {"out +=", "out[i] ="}}, "");

  const Rows shapes({"vectorize", "shapes.cpp", R"(#include <vector>
    struct Shape { virtual float area() const = 0; };
    float total(const std::vector<Shape *> &all) {
      float t = 0;
      for (const auto &each : all) t += each->area();
      return t;
    })"});
  shapes.different("a virtual call", {{"+=", "-="}}, "the return value");

  const Rows ring({"vectorize", "ring.c", R"(typedef struct { float *cells; int room, at; } Ring;
    void push(Ring *r, const float *in, int n) {
      for (int i = 0; i < n; i++) {
        r->cells[r->at] = in[i];
        r->at = (r->at + 1) % r->room;
      }
    })"});
  ring.same("a test for the remainder",
            {{"r->at = (r->at + 1) % r->room;", "if (++r->at == r->room) r->at = 0;"}});
  ring.different("it wraps late", {{"% r->room", "% (r->room + 1)"}}, "r->room = 13 and r->at = 6");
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

void addLaunchRows() {
  const Rows launched({"lds", "launched.cu", R"(__global__ void turn(float *out, const float *in) {
      __shared__ float s[512];
      int t = threadIdx.x;
      s[t] = in[t];
      __syncthreads();
      out[t] = s[t ^ 64];
    }
    void run(float *o, const float *i) { turn<<<1, 512>>>(o, i); })"});
  launched.different("half the array", {{"s[512]", "s[256]"}}, "in a work-group of 512");
  launched.different("a wave's barrier", {{"__syncthreads", "__syncwarp"}}, "out");

  const Rows inWave({"lds", "wave.cu", R"(__global__ void turn(float *out, const float *in) {
      __shared__ float s[128];
      int t = threadIdx.x;
      s[t] = in[t];
      __syncthreads();
      out[t] = s[t ^ 1];
    }
    void run(float *o, const float *i) { turn<<<1, 128>>>(o, i); })"});
  inWave.same("a wave's barrier", {{"__syncthreads", "__syncwarp"}});
  inWave.same("a smaller group", {{"s[128]", "s[64]"}, {"1, 128", "1, 64"}});
}

void addStructuredDataRows() {
  const Rows carried({"loops", "carried.c", R"(void smooth(int n, int a[n], int b[n]) {
      int prev = 0;
      for (int i = 0; i < n; i++) { b[i] = a[i] + prev; prev = a[i]; }
    })"});
  carried.different("declared anew",
                    {{"int prev = 0;", ""}, {"{ b[i]", "{ int prev; if (i == 0) prev = 0; b[i]"}},
                    "undefined");

  const Rows range({"vectorize", "range.c", R"(int below(const int *a, int n, int hi) {
      int ok = 1;
      for (int i = 0; i < n; i++) ok &= a[i] <= hi;
      return ok;
    })"});
  range.different("a maximum from 0",
                  {{"ok = 1", "most = 0"},
                   {"ok &= a[i] <= hi", "most = a[i] > most ? a[i] : most"},
                   {"return ok", "return n <= 0 || most <= hi"}},
                  "hi = -");

  const Rows modes({"vectorize", "modes.c", R"(enum Mode { Sum, Most, Product };
    int fold(enum Mode mode, const int *a, int n) {
      int r = a[0];
      for (int i = 1; i < n; i++)
        switch (mode) {
        case Sum: r += a[i]; break;
        case Most: r = a[i] > r ? a[i] : r; break;
        case Product: r *= a[i];
        }
      return r;
    })"});
  modes.different("the least", {{"a[i] > r", "a[i] < r"}}, "mode = 1");

  const Rows sparse({"vectorize", "sparse.c", R"(
    void sums(int n, const int *start, const float *v, float *y) {
      for (int i = 0; i < n; i++)
        for (int k = start[i]; k < start[i + 1]; k++) y[i] += v[k];
    })"});
  sparse.same("k runs on",
              {{"int i = 0;", "int i = 0, k = n > 0 ? start[0] : 0;"}, {"int k = start[i];", ";"}});
  sparse.different("a short row", {{"k < start", "k + 1 < start"}}, "y");

  const Rows callback({"vectorize", "map.c", R"(int sum(const int *a, int n, int (*f)(int)) {
      int s = 0;
      for (int i = 0; i < n; i++) s += f(a[i]);
      return s;
    })"});
  callback.sameInPart("it walks", {{"int i = 0; i < n; i++", "; n > 0; n--"}, {"a[i]", "*a++"}},
                      "the calls of `f`");
  callback.different("the first only", {{"a[i]", "a[0]"}}, "at the call of `f`");
}

void addTextAndNumberRows() {
  const Rows words({"vectorize", "words.c", R"(int words(const char *s) {
      int n = 0, in = 0;
      for (; *s; s++) { n += !in && *s != ' '; in = *s != ' '; }
      return n;
    })"});
  words.different("spaces are counted",
                  {{"n = 0", "n = *s != 0"}, {"!in && *s != ' '", "*s == ' '"}}, "return value");

  const Rows texts({"vectorize", "texts.c", R"(#include <string.h>
    int alike(const char *a, const char *b) {
      while (*a && *a == *b) a++, b++;
      return *a == *b;
    })"});
  texts.same("with strcmp", {{"while", "return !strcmp(a, b); while"}});
  texts.different("only the start", {{"while", "return !strncmp(a, b, 8); while"}}, "return value");

  const Rows digits({"vectorize", "digits.c", R"(int digits(int x) {
      int s = 0;
      while (x != 0) { s += x % 10; x /= 10; }
      return s;
    })"});
  digits.same("as a for",
              {{"while (x != 0) { s += x % 10; x /= 10; }", "for (; x; x /= 10) s += x % 10;"}});
  digits.different("not for negative numbers", {{"!= 0", "> 0"}}, "x = -");
  digits.different("six digits at most", {{"int s = 0;", "int s = 0; x %= 1000000;"}},
                   "return value");
}

void addNodeRows() {
  const Rows height({"vectorize", "height.c", R"(struct T { struct T *left, *right; };
    int height(struct T *t) {
      if (!t) return 0;
      int l = height(t->left), r = height(t->right);
      return 1 + (l > r ? l : r);
    })"});
  height.same("turned round", {{"l > r ? l : r", "r >= l ? r : l"}});
  height.different("only the left side", {{"l > r ? l : r", "l"}}, "return value");

  const Rows distinct({"vectorize", "distinct.cpp", R"(#include <algorithm>
    #include <list>
    #include <set>
    #include <unordered_set>
    #include <vector>
    long distinct(std::vector<int> v) {
      std::set<int> s(v.begin(), v.end()); for (int x : v) if (x % 3 == 0) s.erase(x);
      std::list<int> all(s.rbegin(), s.rend()); unsigned h = 0;
      for (int x : all) h = h * 31 + x;
      return h;
    })"});
  const QString withSet =
      "std::set<int> s(v.begin(), v.end()); for (int x : v) if (x % 3 == 0) s.erase(x);";
  distinct.same(
      "a sorted vector in place of the set",
      {{withSet, "std::unordered_set<int> u(v.begin(), v.end()); std::vector<int> s; "
                 "for (int x : u) if (x % 3) s.push_back(x); std::sort(s.begin(), s.end());"}});
  distinct.different("a multiset", {{"std::set<", "std::multiset<"}}, "return value");

  const Rows flags({"vectorize", "flags.cpp", R"(#include <vector>
    std::vector<bool> flip(const std::vector<bool>& v) {
      std::vector<bool> r(v.size(), true);
      for (std::size_t i = 0; i < v.size(); i++) r[i] = !v[i];
      return r;
    })"});
  flags.same("other bits lie past the end", {{"true", "false"}});
  flags.different("the first is left out", {{"i = 0", "i = 1"}},
                  R"(^`r\[0\]` is true instead of false)");
}

void addOutputRows() {
  const Rows show({"vectorize", "show.cpp", R"(#include <cstdio>
    #include <iomanip>
    #include <iostream>
    void show(int n, double x) { std::printf("%4d %s %.2f\n", n, "is", x); })"});
  const QString call = R"(std::printf("%4d %s %.2f\n", n, "is", x);)";
  const QString stream =
      R"(std::cout << std::setw(4) << n << ' ' << "is " << std::fixed << std::setprecision(2) << x << std::endl;)";
  show.same("through a stream", {{call, stream}});
  show.different("a narrower column", {{call, stream}, {"setw(4)", "setw(3)"}}, "printed text");

  const Rows pair({"vectorize", "pair.c", R"(struct R { char ok; int v; };
    struct R twice(int n) { struct R r = {0}; r.ok = n > 0; r.v = n / 2; return r; })"});
  pair.same("padding is left unset", {{" = {0}", ""}});
  pair.different("a member", {{"n / 2", "n >> 1"}}, R"(^`result\.v` is)");

  const Rows prime({"vectorize", "prime.c", R"(int prime(int n) {
      for (int i = 2; i * i <= n; i++) if (n % i == 0) return 0;
      return n > 1;
    })"});
  prime.different("squares pass", {{"<=", "<"}}, "n = 4$");
}

void addOutsideCallRows() {
  const Rows timed(
      {"alias", "timed.c",
       "float a[5000], b[5000], c[5000];\n"
       "void start(const char *), use(float *, float), stop(long *);\n"
       "float f(void *given) { int *at = given; long clock; float s; start(__func__);\n"
       "for (int round = 0; round < 900000; round++) { s = 0;\n"
       "for (int i = 1; i < 5000; i++) { a[i] = b[at[i]] * 2; c[i] += c[i - 1]; s += b[i]; }\n"
       "use(a, s); } stop(&clock); return s + 1; }"});
  timed.sameInPart("split", {{"* 2;", "* 2; } for (int i = 1; i < 5000; i++) {"}},
                   "`start`, `use` and `stop`.*line 4 ran only its first rounds$");
  timed.different("an array that is not passed", {{"c[i - 1]", "c[i]"}},
                  R"(`c\[1\]`.*call of `use`)");
  timed.different("a number that is passed", {{"use(a, s)", "use(a, -s)"}}, "2nd argument");
  timed.different("in the second round", {{"s = 0;", "if (round == 0) s = 0;"}}, "2nd argument");
  timed.different("after the rounds", {{"s + 1", "s + 2"}}, "return value");
  timed.notRun("fewer rounds", {{"900000", "800000"}}, "too long to run to its end has changed");
  timed.notRun("a call left out", {{"stop(&clock);", ""}},
               "returns where the original calls `stop`");
  Rows({"alias", "reread.c",
        "int g; void h(void); int f(int *p) { int x = *p; h(); return x + *p; }"})
      .different("the call may write", {{"x + *p", "x + x"}}, "return value");
}

void addKernelRows() {
  Rows({"alias", "spaces.cl", example("alias/spaces.cl")})
      .different("another number", {{"= 2", "= 3"}}, R"(`data\[0\]` is 3 instead of 2)");
  const Rows pair({"lds", "pair.cl", example("lds/pair.cl")});
  pair.same("swapped", {{"a + b", "b + a"}});
  pair.different("a nearer cell", {{"t + 8", "t + 1"}}, "work-group of 64$");
  Rows({"lds", "buffers.cl", example("lds/buffers.cl")})
      .different("another offset", {{"at + 8", "at + 12"}}, "`out");
  const Rows alone({"lds", "left_alone.cl", example("lds/left_alone.cl")});
  alone.same("a read hoisted over a barrier, where nobody writes",
             {{"  barrier", "sum += s[t + 8]; barrier"}, {"sum + s[t + 8]", "sum"}});
  alone.different("a read hoisted over a write",
                  {{"q[j] = sum;", "float e = q[t + 8]; q[j] = sum;"}, {"+= q[t + 8]", "+= e"}},
                  "`out");
  Rows({"lds", "left.cl",
        "kernel void left(global int *out, local int *s) { uint t = get_local_id(0);\n"
        "int own[2] = {t, 1}; s[t + 1] = t; barrier(CLK_LOCAL_MEM_FENCE);\n"
        "out[get_global_id(0)] = s[t] + own[t & 1]; }"})
      .different("a read hoisted over a barrier, where a neighbour writes",
                 {{"barrier", "int e = s[t]; barrier"}, {"= s[t] +", "= e +"}}, "`out");
  Rows({"lds", "count.cl",
        "kernel void count(global int *out) { int own[2] = {get_local_id(0), 0};\n"
        "barrier(CLK_LOCAL_MEM_FENCE); int k = get_local_size(0) / 64 - 1;\n"
        "if (get_group_id(0) == 0) atomic_xchg(out + 1 + own[k], 0); atomic_add(out, own[k]); }"})
      .same("each work-item has its own array",
            {{"atomic_add(out, own[k])", "if (own[0] == 5) *out += 63 * 64 / 2"}});

  const Rows columns({"lds", "columns.hip", example("lds/columns.hip")});
  columns.same("padded", {{"PITCH 32", "PITCH 33"}});
  columns.same("transposed and renamed", {{"tile[64][PITCH]", "s[3][64]"},
                                          {"tile[t][0]", "s[0][t]"},
                                          {"tile[t][2]", "s[2][t]"},
                                          {"tile[u][0]", "s[0][u]"},
                                          {"tile[u][2]", "s[2][u]"}});
  columns.different("no barrier", {{"__syncthreads();", ""}}, R"(`out\[0\]` is undefined)");
  columns.different("too small", {{"[64]", "[32]"}}, R"(`tile\[32\]\[0\]`.*out of bounds)");
  Rows({"lds", "matmul.cu", example("lds/matmul.cu").replace("DEPTH 128", "DEPTH 16")})
      .different("no second barrier", {{"[x];\n    __syncthreads();", "[x];"}}, "16×16$");
}

class LikenessTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void judgesAnEdit_data() {
    for (const char* column : {"lab", "name", "original", "edited"})
      QTest::addColumn<QString>(column);
    QTest::addColumn<int>("verdict");
    QTest::addColumn<QString>("pattern");
    addLoopRows();
    addNestRows();
    addOtherRows();
    addHiddenDifferenceRows();
    addContainerRows();
    addCoverageRows();
    addClassRows();
    addLopsidedRows();
    addLaunchRows();
    addStructuredDataRows();
    addTextAndNumberRows();
    addNodeRows();
    addOutputRows();
    addOutsideCallRows();
    addKernelRows();
  }

  void judgesAnEdit() {
    QFETCH(const QString, lab);
    QFETCH(const QString, name);
    QFETCH(const QString, original);
    QFETCH(const QString, edited);
    QFETCH(const int, verdict);
    QFETCH(const QString, pattern);
    const Trace trace = test::trace(Request{.lab = lab.toStdString(),
                                            .path = "/" + name.toStdString(),
                                            .source = edited.toStdString(),
                                            .reference = original.toStdString()});
    QCOMPARE(qs(test::failureOf(trace)), "");
    const QString reason = qs(trace.likeness.reason);
    QVERIFY2(reason.contains(QRegularExpression(pattern)), qPrintable(reason));
    QCOMPARE(static_cast<int>(trace.likeness.verdict), verdict);
  }

  void saysNothingUnlessAskedAndTraced() {
    const std::string source = "int f(int *a) { return *a; }";
    QVERIFY(test::trace("alias", source).likeness.verdict == Verdict::NotAsked);
    Request request{.lab = "alias", .path = "/a.c", .source = "int f(", .reference = source};
    QVERIFY(test::trace(request).likeness.verdict == Verdict::NotAsked);
    std::swap(request.source, request.reference);
    const Trace trace = test::trace(request);
    QVERIFY(!trace.failure && trace.diagnostics.empty());
    QVERIFY(trace.likeness.reason.starts_with("the original does not compile"));
  }
};

} // namespace

QTEST_GUILESS_MAIN(LikenessTest)
#include "likeness_test.moc"
