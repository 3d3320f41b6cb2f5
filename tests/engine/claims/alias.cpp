#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims aliasClaims{
    {"a result is not restrict",
     {"alias", "a.cpp", R"(struct Big { int a[8]; };
      Big f(const int *p) { Big r; for (int i = 0; i < 8; i++) r.a[i] = p[i]; return r; })",
      "`r` is what the function returns", "is declared `restrict`"}},
    {"one pointer that is read twice",
     {"alias", "a.cpp", R"(#include <vector>
      int f(std::vector<int> &v, int i) { v[i] = 1; return v[i]; })",
      "each reads it from memory anew", "Nothing here says where"}},
    {"a copy for a structured binding",
     {"alias", "a.cpp",
      "struct S { int a, b; }; int f(const S &s) { auto [p, q] = s; return p + q; }",
      "`[p, q]` stays in memory", "come from `q`"}},
    {"a virtual table is no part of its object",
     {"alias", "a.cpp", R"(struct Shape { virtual double area() const; };
      double f(double &side, Shape &shape) { side = 2; return shape.area(); })",
      "virtual table of shape", "a part of shape"}},
    {"a stream stays a call",
     {"alias", "a.cpp", R"(#include <iostream>
      int main() { int a, b; std::cin >> a >> b; std::cout << "sum " << a + b << std::endl; })",
      "`std::cin >> a`", "a part of"}},
    {"a walk through a map ends",
     {"alias", "a.cpp", R"(#include <map>
      void f(const std::map<int, int> &m, int &sum) { for (const auto &each : m) sum += each.second; })",
      "`sum`", "line 0"}},
    {"the names of a structured binding",
     {"alias", "a.cpp", R"(struct Dot { float x, y; };
      void f(Dot &dot, float by) { auto &[x, y] = dot; x *= by; y *= by; })",
      "`by` lives in a register", "live in registers"}},
    {"a part of a span",
     {"alias", "a.cpp", R"(#include <span>
      void f(std::span<int> v, int i) { auto tail = v.subspan(2); tail[i] = v[i] + 1; })",
      "starts 8 bytes after", "Nothing here says"}},
    {"shared memory is not called a global",
     {"alias", "a.cu", R"(__global__ void f(float *a) {
        __shared__ float tile[64];
        __shared__ float other[64];
        tile[threadIdx.x] = other[threadIdx.x];
      })",
      "a variable in the work-group's memory", "a global"}},
    {"a store that no answer would remove is not blamed on MayAlias",
     {"alias", "a.c", R"(void f(int *p, int *q) { *p = 1; *q = 2; })",
      "would not make it act either", "must not act"}},
    {"an unsized copy is named beside an unknown distance",
     {"alias", "a.c", R"(void f(char *r, unsigned long n, unsigned char k) {
        __builtin_memset(r, 1, n);
        r[1000 + (unsigned long)k] = 0;
      })",
      "has no fixed size", "close to 0"}},
    {"a pointer that walks may reach anything",
     {"alias", "a.c", R"(void f(const char *s, int *digits) {
        for (; *s; s++)
          *digits += *s < 58;
      })",
      "`*s` has the type tag `char`", "in every case"}},
    {"a member is told apart by restrict on this",
     {"alias", "a.cpp", R"(struct Account { int *history; int n, balance; void f(); };
      void Account::f() {
        for (int i = 0; i < n; i++)
          balance += history[i];
      })",
      "`restrict` is your promise", "in vain"}},
    {"a row is further than its loop runs",
     {"alias", "a.c", R"(double t[8][10];
      void f(int i) { for (int j = 1; j < 9; j++) t[i][j] = t[i - 1][j]; })",
      "NoAlias", "iterations later"}},
    {"a base and its derived class are not unrelated",
     {"alias", "a.cpp", R"(struct B { int x; };
struct D : B { int y; };
int f(B *b, D *d) { b->x = 1; d->y = 2; return b->x; })",
      "Neither struct holds the other at that place", "Strict aliasing forbids"}},
    {"a cast between types is called what it is",
     {"alias", "a.c", R"(int f(float y) { int x; *(float *)&x = y; return x; })",
      "as `int`, gets what was written as `float`, that breaks strict aliasing",
      "type tag `char`"}},
    {"a union is no breach",
     {"alias", "a.c", R"(union U { int i; float f; };
      int f(union U *u, float *g) { u->f = 1; *g = 2; return u->i; })",
      "a union's members", "breaks strict aliasing"}},
    {"restrict is withheld with its reason",
     {"alias", "a.c", R"(static void add(int *a, const int *b, int n) {
  for (int i = 0; i < n; i++) a[i] += *b;
}
int x[8];
void use(void) { add(x, &x[2], 8); })",
      "would be a false promise", "settles it."}},
    {"a char that is a member",
     {"alias", "a.c", R"(struct P { char r, g; }; struct I { int h; };
      int f(struct P *p, struct I *im) { p->r = 1; return im->h; })",
      "one that is a member", "neither type"}},
    {"two halves of a complex number",
     {"alias", "a.cpp", R"(#include <complex>
      void f(std::complex<double> *a, std::complex<double> t) { a[1] = a[0] - t; })",
      ".imag()", "(store) starts"}},
    {"the read in a bit-field write",
     {"alias", "a.c", R"(struct F { unsigned a : 3, b : 5; };
      void f(struct F *f, int *q) { f->a = 1; *q = 3; })",
      "bits beside f->a", "`*f`"}},
    {"the walk starts with the user's own pair",
     {"alias", "gain.cpp", R"(#include <memory>
struct Device { float gain; };
void apply(std::shared_ptr<Device> &output, float *samples, int n) {
  for (int i = 0; i < n; ++i) {
    std::shared_ptr<Device> device = output;
    samples[i] *= device->gain;
  }
})",
      "`device->gain` and `samples[i]`", "Can ‹a part of device› (load)"}},
};

} // namespace passwalk::test
