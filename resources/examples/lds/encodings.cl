// One pair for each of four encodings.
kernel void four(global float *out,
    local float *p, local float *q,
    local float *r, local float *s) {
  uint t = get_local_id(0);
  float a = p[t + 3] * p[t + 200];
  float b = q[t + 64] * q[t + 512];
  float c = r[t + 1000] * r[t + 1010];
  float d = s[t + 1] * s[t + 1025];
  out[t] = a + b + c + d;
}
