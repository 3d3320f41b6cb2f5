void squares(int n, double a[n], double b[n], double c[n]) {
  double t;
  for (int i = 0; i < n; i++) {
S1: t = a[i] + b[i];
S2: c[i] = t * t;
  }
}
