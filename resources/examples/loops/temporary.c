void squares(int n, double a[restrict n],
             double c[restrict n]) {
  double t;
  for (int i = 0; i < n; i++) {
S1: t = a[i] + 1;
S2: c[i] = t * t;
  }
}
