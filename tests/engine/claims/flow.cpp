#include "tests/engine/claims/claims.h"

namespace passwalk::test {

const Claims flowClaims{
    {"the line of a catch",
     {"dataflow", "a.cpp", caught, "`error` on line 6", "`error` on line 5"}},
    {"an object that is returned",
     {"dataflow", "a.cpp", R"(struct Big { Big(); ~Big(); void add(int); };
      Big f(int n) { Big out; out.add(n); return out; })",
      "fixed point", "given to `out`"}},
    {"a constant that clang folds",
     {"dataflow", "a.c", "int f(int w) { const int h = 10; return w * h; }",
      "name the constant `h`", "`w` on line"}},
    {"a range of letters",
     {"dataflow", "a.c", "int f(int s) { char g; if (s) g = 'A'; else g = 'C'; return g; }",
      "in 65…67", "gives up"}},
    {"a reference parameter",
     {"dataflow", "a.cpp", "int f(int &v) { int &w = v; return w * 2; }", "`v`", "`&v`"}},
    {"a struct that is returned in registers",
     {"ssa", "a.c", R"(struct Two { int q, r; };
      struct Two f(int a) { int q = 0; while (a >= 2) { a -= 2; q++; } return (struct Two){q, a}; })",
      "On sample data", "4294967297"}},
    {"a walk along a list",
     {"ssa", "a.c", R"(struct Node { int key; struct Node *next; };
      struct Node *f(struct Node *head) {
        struct Node *p = head;
        while (p->next) p = p->next;
        return p;
      })",
      "is `head->next`", ".key"}},
    {"a sample tree has leaves",
     {"ssa", "a.c", R"(struct T { struct T *left, *right; };
      int f(const struct T *t) {
        if (!t) return 0;
        int l = f(t->left), r = f(t->right);
        return 1 + (l > r ? l : r);
      })",
      "the function returns", "nest more than"}},
    {"a list goes by the parameter that holds it", {"ssa", "a.c", removeKey, "`&head", "`&cur"}},
    {"a sum that nothing starts is pointed out",
     {"dataflow", "a.c", R"(int f(int *a, int n) {
        int sum;
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
      })",
      "some path reads it before it has a value", "`a` is live"}},
    {"a constant from one way only is put down to mem2reg",
     {"dataflow", "a.c", R"(int f(int score) {
        int bonus;
        if (score > 90) bonus = 5;
        return bonus == 5 ? score : 0;
      })",
      "On one way `bonus` is never written", "`bonus₂ = 5`. A phi ignores"}},
    {"a constructor takes an address",
     {"ssa", "a.cpp", R"(struct Best { Best(); int place; };
      int f(int n) {
        Best best;
        for (int i = 0; i < n; i++) best.place += i;
        return best.place;
      })",
      "in a call of a constructor", "in `best`"}},
    {"only a reference that can be assigned gets a caveat",
     {"ssa", "a.cpp", R"(#include <vector>
void rf(const std::vector<int> &v, int &best, int &sum) {
  best = v[0];
  for (int x : v) {
    if (x > best) best = x;
    sum += x;
  }
})",
      "the reference `best`", "the reference `v`"}},
    {"a struct by value has a number in each member",
     {"ssa", "a.c", R"(struct P { int x, y; };
      int f(struct P p) { int r = 0; if (p.x > 0) r = 12 / p.y; return r; })",
      "the function returns 3", "divides by zero"}},
    {"a test of the exception",
     {"dataflow", "safe.cpp", R"(int risky();
int safe() { try { return risky(); } catch (int) { return 1; } })",
      "depends on the exception that was thrown", "not folded"}},
    {"each phi is put down to its own frontier",
     {"ssa", "a.c", R"(int f(int a, int b) {
  int x = 0;
  if (a) { if (b) x = 1; a++; }
  if (b > 5) { x = 2; if (a > 7) x++; }
  return x + a;
})",
      "The frontiers in the table also hold", "The same goes for"}},
    {"clang's own phis are counted apart",
     {"ssa", "a.c", R"(int f(int n) {
  for (int i = 0; i < n; i++)
    if (i * i == n) return i;
  return -1;
})",
      "needs 1 phi for that", "needs 2 phis"}},
};

} // namespace passwalk::test
