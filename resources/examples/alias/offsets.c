void shift(int *a, int n) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] + 1;
}

void zip(int *a, int i, int j) {
  a[2 * i] = 0;
  a[2 * j + 1] = 1;
}

union word {
  long whole;
  short parts[4];
};

short overlap(union word *w) {
  w->whole = 1;
  return w->parts[2];
}
