#define N 4
double A[N][N], x[N];

void row_sums(void) {
  for (int i = 0; i < N; i++) {
    double s = 0;
    for (int j = 0; j < N; j++)
      s += A[i][j];
    x[i] += s;
  }
}
