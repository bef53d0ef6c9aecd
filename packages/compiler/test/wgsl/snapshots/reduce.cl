void fold(local uint *scratch) {
  uint lane = get_local_id(0);
  for (uint reach = get_local_size(0) / 2; reach > 0; reach >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach) scratch[lane] += scratch[lane + reach];
  }
}

kernel void total(global const uchar *bytes, global uint *sum, local uint *scratch) {
  scratch[get_local_id(0)] = bytes[get_global_id(0)];
  fold(scratch);
  if (get_local_id(0) == 0) atomic_add(sum, scratch[0]);
}
