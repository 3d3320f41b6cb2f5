void row_sums(double A[4][4], double x[4]) {
  for (int i = 0; i < 4; i++) {
    double s = 0;
    for (int k = 0; k < 4; k++)
      s += A[i][k];
    x[i] = s;
  }
}
