#define N 4
double A[N][N], C[N][N];

void differences(void) {
  double row[N];
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++)
      row[j] = A[i][j];
    for (int j = 0; j < N - 1; j++)
      C[i][j] += row[j] - row[j + 1];
  }
}
