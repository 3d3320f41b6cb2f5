kernel void stage(global int *data,
                  local int *tile) {
  *tile = 1;
  *data = 2;
}
