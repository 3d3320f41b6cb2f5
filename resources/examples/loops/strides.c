double A[32][32];

void strides(int n) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < n; j += 2)
      if (i + j >= 3)
S:      A[i][j] = A[i+1][j];
}
