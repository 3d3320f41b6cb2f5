void distance(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i + 2] = a[i] + 1;
}
