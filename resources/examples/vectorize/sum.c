int sum(int *a, int n) {
  int s = 100;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}
