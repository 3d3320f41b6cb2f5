// Neighbouring elements are joined
// before the pass runs.
kernel void adjacent(global float *out,
                     local float *s) {
  uint t = get_local_id(0);
  out[t] = s[t] + s[t + 1];
}
