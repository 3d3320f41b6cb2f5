#define load __builtin_amdgcn_raw_buffer_load_b32

// The last argument of a load is its cache policy.
kernel void buffers(global uint *out, global uint *in) {
  __amdgpu_buffer_rsrc_t buffer =
      __builtin_amdgcn_make_buffer_rsrc(in, 0, 4096, 0);
  uint at = 16 * get_local_id(0);
  uint a = load(buffer, at, 0, 0);
  uint b = load(buffer, at + 4, 0, 0);
  uint c = load(buffer, at + 8, 0, 1);
  out[at] = a + b + c;
}
