// Each array fails for another reason.
kernel void alone(global float *out,
    local float *p, local float *q,
    local float *r, local float *s,
    uint j) {
  uint t = get_local_id(0);
  float sum = p[t] * p[t + 257];

  sum += q[t];
  q[j] = sum;
  sum += q[t + 8];

  sum += r[t] + r[t + 10] + r[t + 20];

  sum += s[t];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[t] = sum + s[t + 8];
}
