#define N 1024
double A[N][N];

void skewed(void) {
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N - 1; j++)
S:    A[i][j] = A[i-1][j+1] + A[i][j];
}
