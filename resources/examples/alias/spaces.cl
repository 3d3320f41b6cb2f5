kernel void stage(global int *data, local int *tile, int i) {
  tile[i] = 1;
  data[i] = 2;
  data[0] = tile[i];
}
