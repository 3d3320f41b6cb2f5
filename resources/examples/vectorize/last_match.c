int last_match(int *a, int n) {
  int found = -1;
  for (int i = 0; i < n; i++)
    if (a[i] > 6)
      found = i;
  return found;
}
