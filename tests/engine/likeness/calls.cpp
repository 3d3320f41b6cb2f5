// Code that prints, or calls into another file.

#include "tests/engine/likeness/rows.h"

namespace passwalk::test {
namespace {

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

} // namespace

void addEditsAroundCalls() {
  addOutputRows();
  addOutsideCallRows();
}

} // namespace passwalk::test
