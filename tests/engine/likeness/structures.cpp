// Containers, classes, texts and linked nodes.

#include "tests/engine/likeness/rows.h"

namespace passwalk::test {
namespace {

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

} // namespace

void addEditsOfStructures() {
  addContainerRows();
  addClassRows();
  addStructuredDataRows();
  addTextAndNumberRows();
  addNodeRows();
}

} // namespace passwalk::test
