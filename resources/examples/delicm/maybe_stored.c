#define N 4
double A[N][N], x[N];

void large_sums(void) {
  for (int i = 0; i < N; i++) {
    double s = 0;
    for (int k = 0; k < N; k++)
      s += A[i][k];
    if (s > 2)
      x[i] = s;
  }
}
