// Both reads use the address of s[t],
// plus a constant.
kernel void pair(global float *out,
                 local float *s) {
  uint t = get_local_id(0);
  float a = s[t];
  float b = s[t + 8];
  out[t] = a + b;
}
