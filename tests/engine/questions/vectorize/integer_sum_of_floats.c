int total(const float *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}

// Says: converts it to floating point
// Fix: none
