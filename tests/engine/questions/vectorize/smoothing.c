// Can any flag vectorize a filter that feeds on its own output?
void smooth(float *restrict out, const float *restrict in, int n) {
  float state = 0;
  for (int t = 0; t < n; t++) {
    state = 0.75f * state + in[t];
    out[t] = state;
  }
}

// Says: two kinds of operation
// Fix: none
