// Inlining turns restrict into scopes.
__attribute__((always_inline))
static inline void add(int *restrict sum,
                       int *restrict step) {
  *sum += *step;
  *sum += *step;
}

void twice(int *a, int *b) {
  add(a, b);
}
