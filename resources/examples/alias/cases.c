void copy(int *restrict to,
          int *restrict from, int n) {
  while (n--)
    *to++ = *from++;
}

int choose(int flag) {
  int a, b, c;
  int *p = flag ? &a : &b, *q = &c;
  *q = 1;
  *p = 2;
  return *q;
}
