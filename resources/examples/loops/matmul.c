#define N 6
double A[N][N], B[N][N], C[N][N];

void matmul(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
Zero: C[i][j] = 0;
      for (int k = 0; k < N; k++)
Add:    C[i][j] += A[i][k] * B[k][j];
    }
}
