// Inlining removes the restrict parameters. Their promise lives on as scopes.
__attribute__((always_inline))
static inline void add(int *restrict sum, int *restrict step) {
  *sum += *step;
  *sum += *step;
}

void twice(int *a, int *b) {
  add(a, b);
}
