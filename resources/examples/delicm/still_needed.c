#define N 4
double A[N][N], x[N];

void scale(void) {
  for (int i = 0; i < N; i++) {
    double s = 0;
    for (int k = 0; k < N; k++)
      s += A[i][k] * x[i];
    x[i] = s;
  }
}
