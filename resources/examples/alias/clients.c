int forward(int *restrict a,
            int *restrict b) {
  *a = 1;
  *b = 2;
  return *a;
}

int overwrite(int *a, float *f) {
  *a = 1;
  float t = *f;
  *a = 2;
  return t;
}

struct block { int v[16]; };

void relay(struct block *restrict to,
           struct block *restrict from,
           int *restrict done) {
  struct block t = *from;
  *done = 1;
  *to = t;
}
