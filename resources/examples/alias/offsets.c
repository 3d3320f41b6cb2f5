void shift(int *a, int n) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] + 1;
}

void zip(int *a, int i, int j) {
  a[2 * i] = 0;
  a[2 * j + 1] = 1;
}

char overlap(long *word) {
  char *bytes = (char *)word;
  *word = 1;
  return bytes[2];
}
