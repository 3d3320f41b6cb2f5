#define N 4
double A[N][N], x[N];

void accumulate(void) {
  for (int i = 0; i < N; i++)
    for (int k = 0; k < N; k++)
      x[i] += A[i][k];
}
