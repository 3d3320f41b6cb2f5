#define N 4
double A[N][N], C[N][N];

void mirror(void) {
  double row[N];
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++)
      row[j] = A[i][j] * 2;
    for (int j = 0; j < N; j++)
      C[i][j] += row[N - 1 - j];
  }
}
