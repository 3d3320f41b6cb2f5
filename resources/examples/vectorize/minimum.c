int minimum(int *a, int n) {
  int least = 50;
  for (int i = 0; i < n; i++)
    if (a[i] < least)
      least = a[i];
  return least;
}
