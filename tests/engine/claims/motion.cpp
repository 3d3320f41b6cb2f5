#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims motionClaims{
    {"the choice of a catch", {"motion", "a.cpp", caught, "LICM looks", "typeid"}},
    {"a parameter that lives in memory",
     {"motion", "a.cpp", R"(void watch(const int &);
      int f(int *a, int limit) {
        int sum = 0;
        for (int i = 0; i < 99; i++) sum += a[i] * limit;
        watch(limit);
        return sum;
      })",
      "what line 2 has stored", "compiler's"}},
    {"a cell that is read again",
     {"motion", "a.c", R"(struct Stack { int *data, top, room; };
      void f(struct Stack *s) { while (s->top < s->room) s->data[s->top++] = 1; })",
      "It finds none for `s->top`", "becomes `s->top`"}},
    {"a volatile load writes nothing",
     {"motion", "a.c", "void f(volatile int *flag, int *spins) { while (!*flag) ++*spins; }",
      "LLVM counts it as a write", "may overwrite"}},
    {"a work-item's id",
     {"motion", "a.cl", rowSums, "`get_global_id(0) * n`", "get_global_id(0)["}},
    {"a grid's stride",
     {"motion", "a.hip", gridStride, "`blockDim.x * gridDim.x`", "a value made"}},
    {"a barrier",
     {"motion", "a.cl", R"(__kernel void f(__global int *out, int n) {
        __local int s[64];
        for (int i = 0; i < n; i++) { s[0] = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = s[1]; }
      })",
      "the call `barrier(", "`fence`"}},
    {"a variable that is declared after the test",
     {"motion", "a.c", R"(int swaps;
      void f(int *a, int n) {
        for (int j = 0; j < n; j++)
          if (a[j] > a[j + 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; swaps++; }
      })",
      "the test `a[j] > a[j + 1]`", "`t > "}},
    {"two loads that one phi serves",
     {"motion", "a.c", R"(#include <ctype.h>
      void f(char *s) {
        int i = 0;
        do {
          if (!isalpha(s[i])) continue;
          s[i] = s[i] + 1;
        } while (s[++i]);
      })",
      "`s[i]` on line 6 reads what an earlier load on line 5", "on line 6 is partly"}},
    {"an outer loop's square is not named after the inner counter",
     {"motion", "a.c", R"(char crossed[100];
      void f(int n) {
        for (int p = 2; p * p <= n; p++) {
          if (crossed[p]) continue;
          for (int k = p * p; k <= n; k += p)
            crossed[k] = 1;
        }
      })",
      "`p` is `{2,+,1}`", "none for `k`"}},
    {"a real quotient is not quoted as one of integers",
     {"motion", "a.c", R"(void f(double *a, int row) {
        for (int i = 0; i < 8; i++)
          a[i] = a[i] * (row / 20.0);
      })",
      "`row / 20.0`", "`row / 20`"}},
    {"a struct parameter keeps its name beside its copy",
     {"motion", "a.c", R"(struct P { int x, y; };
      int f(struct P p, int n) {
        struct P q = p;
        for (int i = 0; i < n; i++) {
          q.x += p.x * p.y;
          q.y--;
        }
        return q.x + q.y;
      })",
      "`p.x * p.y`", "`q.x * q.y`"}},
    {"a store before a return is not in the loop",
     {"motion", "a.c", R"(struct T { int cap, *keys; };
      int f(struct T *t, int key) {
        for (int i = 0; i < t->cap; i++) {
          int h = key + i;
          if (t->keys[h] == 0) { t->keys[h] = key; return 1; }
        }
        return 0;
      })",
      "`t->cap`", "may overwrite"}},
    {"a rotated test uses the next counter",
     {"motion", "a.c", R"(int f(int n) {
        for (int j = 2; j * j <= n; j++)
          if (n % j == 0) return 0;
        return 1;
      })",
      "`(j + 1) * (j + 1)` is `{9,", "`j * j` is `{9,"}},
    {"a store that really meets the load",
     {"motion", "a.c", R"(void f(double *w, int n) {
        for (int i = 0; i < n; i++)
          w[i] /= w[2];
      })",
      "really gets to this cell, in iteration 3", "for all that alias analysis"}},
    {"an inlined loop is not hoisted",
     {"motion", "a.c",
      R"(int total(const int *a, int n);
      void f(float *out, const int *a, int n) {
        for (int i = 0; i < n; i++)
          out[i] = (float)a[i] / total(a, n);
      }
      int total(const int *a, int n) {
        int s = 0;
        for (int i = 0; i < n; i++) s += a[i];
        return s;
      })",
      "`total(a, n)` stays in the loop on line 3: once inlined", "no expression of yours"}},
    {"a virtual call stays, pure or not",
     {"motion", "a.cpp", R"(struct Solver { virtual int size() const; int *cells; void f(); };
      void Solver::f() {
        for (int i = 0; i < size(); ++i)
          cells[i] = 0;
      })",
      "`size()` stays in the loop", "the call only gives a value"}},
    {"a call is named beside a store",
     {"motion", "a.c", R"(int limit; void note(int);
      void f(int *v, int n) {
        for (int i = 0; i < n; i++) {
          if (v[i] < limit) v[i] = 0;
          note(i);
        }
      })",
      "and so may `note(i)`", "for all that alias analysis"}},
    {"the store that shortens a string comes first",
     {"motion", "a.c", R"(unsigned long strlen(const char *);
      void f(char *s, int *count) {
        for (unsigned long i = 0; i < strlen(s); i++) {
          ++*count;
          if (s[i] == 10) s[i] = 0;
        }
      })",
      "would shorten the string", "`*count` on line 4 may change"}},
    {"members of a union really overlap",
     {"motion", "a.c", R"(union R { short w; struct { char lo, hi; } b; };
      void f(union R *r, const char *in, char *out, int n) {
        for (int i = 0; i < n; i++) { r->w += in[i]; out[i] = r->b.hi; }
      })",
      "really shares bytes", "`r->w` on line 3 may overwrite it"}},
    {"a recurrence that looks ahead says why",
     {"motion", "a.c", R"(int f(unsigned n) {
        for (unsigned d = 2; d * d <= n; d++)
          if (n % d == 0) return 0;
        return 1;
      })",
      "It looks one step ahead", "`d * d` is"}},
    {"a copy that only reads the cell",
     {"motion", "a.c", R"(void *malloc(unsigned long), *memcpy(void *, const void *, unsigned long);
      struct V { int *data; int len, cap; };
      void f(struct V *v, const int *xs, int n) {
        for (int i = 0; i < n; i++) {
          if (v->len == v->cap) { int *p = malloc(999); memcpy(p, v->data, v->len * 4); v->data = p; }
          v->data[v->len++] = xs[i];
        }
      })",
      "may read what it writes", "v->len * 4)` on line 5 may overwrite"}},
    {"a loop that LLVM makes two of",
     {"motion", "lexer.c", R"(int next(const char *text, int n) {
  int at = 0, kind = 0;
  while (at < n && !kind) {
    if (text[at] == ' ') { at++; continue; }
    if (text[at] == '+') kind = 1;
    at += text[at] & 3;
  }
  return at;
})",
      "of which LLVM has made an inner loop", "eh.typeid"}},
    {"a catch is no call that may not return",
     {"motion", "account.cpp", R"(struct Account {
  long balance;
  void withdraw(int);
  void apply(const int *amounts, int n);
};
void Account::apply(const int *amounts, int n) {
  for (int i = 0; i < n; i++)
    try {
      if (amounts[i] < 0) withdraw(amounts[i]);
      else balance += amounts[i];
    } catch (int) { }
})",
      "may overwrite it", "eh.typeid"}},
    {"an acquire load hands data over",
     {"motion", "mail.cpp", R"(#include <atomic>
std::atomic<int> published;
long consume(const long &price, int count) {
  long total = 0;
  for (int i = 1; i <= count; ++i)
    if (published.load(std::memory_order_acquire) == i) total += price;
  return total;
})",
      "another thread may hand over data", "the two never meet"}},
    {"a vector that grows in its loop",
     {"motion", "fill.cpp", R"(#include <vector>
void fillTo(std::vector<int> &values, unsigned long wanted) {
  while (values.size() < wanted) values.push_back(0);
})",
      "really changes it, whenever the container has to grow", "`values.size()` is gone"}},
    {"a guarded exp cannot crash",
     {"motion", "damp.c", R"(#include <math.h>
void damp(float *v, const int *alive, int n, float drag) {
  for (int i = 0; i < n; ++i) if (alive[i]) v[i] *= expf(-drag);
})",
      "might set `errno` where your program does not", "might trap"}},
    {"a relaxed update is a plain write",
     {"motion", "bins.c", R"(int shift;
void count(const int *a, int *bins, int n) {
  for (int i = 0; i < n; i++)
    __atomic_fetch_add(&bins[a[i] >> shift], 1, __ATOMIC_RELAXED);
})",
      "`shift` stays", "threads meet"}},
    {"a caption has room for long names",
     {"motion", "mix.c",
      R"(void mix(const double *temperature_old, const double *temperature_new, double *o, int row_index, int n) {
  for (int i = 0; i < n; i++)
    o[i] = temperature_old[row_index] * i + temperature_new[row_index];
})",
      "`temperature_old[row_index]` and `temperature_new[row_index]`", "…"}},
    {"a dead path has no value at hand",
     {"motion", "a.cpp", breadthFirst, "`start`", "at hand on 1 of 2"}},
};

} // namespace passwalk::test
