void count_up(int n, double x[n]) {
  for (int i = 1; i < n; i++)
    x[i] = x[i - 1] + 1;
}
