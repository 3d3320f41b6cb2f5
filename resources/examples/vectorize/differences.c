void differences(int *restrict a,
                 int *restrict d, int n) {
  int previous = 0;
  for (int i = 0; i < n; i++) {
    d[i] = a[i] - previous;
    previous = a[i];
  }
}
