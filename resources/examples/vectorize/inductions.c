void inductions(int *p, int n) {
  int odd = 1;
  for (int i = n; i > 0; i--) {
    *p++ = odd * i;
    odd += 2;
  }
}
