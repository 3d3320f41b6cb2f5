// Can writing out[i] change *k?
void fill(float *out, int *k, int n) {
  for (int i = 0; i < n; i++)
    out[i] = *k;
}
