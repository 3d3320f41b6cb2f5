double L[16][16], x[16], b[16];

void solve(int n) {
  for (int i = 0; i < n; i++) {
Copy: x[i] = b[i];
    for (int j = 0; j < i; j++)
Sub:  x[i] -= L[i][j] * x[j];
Div:  x[i] /= L[i][i];
  }
}
