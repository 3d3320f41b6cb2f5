struct Meter {
  float gain, total;
  void run(float* a, int n);
};
void Meter::run(float* a, int n) {
  for (int i = 0; i < n; i++) {
    a[i] *= gain;
    total += a[i];
  }
}

// Says: `total`, which `a[i]` might be too
// Says: only on your promise
