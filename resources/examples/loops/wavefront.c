void wavefront(int n, double A[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j <= i; j++)
S:    A[i][j] = A[i-1][j] + A[i][j-1];
}
