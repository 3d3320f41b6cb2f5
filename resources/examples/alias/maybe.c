int limit;

void scale(int *out, int *factor, int n) {
  for (int i = 0; i < n; i++)
    out[i] = *factor * limit;
}
