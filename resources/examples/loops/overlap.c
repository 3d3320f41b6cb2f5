void scale(int n, float *to, float *from) {
  for (int i = 0; i < n; i++)
    to[i] = 2 * from[i];
}
