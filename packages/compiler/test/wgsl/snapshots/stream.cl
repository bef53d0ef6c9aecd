kernel __attribute__((reqd_work_group_size(32, 1, 1)))
void stream(global const float4 *restrict in, global float4 *restrict out, int planes, int pitch) {
  int at = get_group_id(0) * 32 + get_local_id(0);
  float4 window[2] = {in[at], in[at + pitch]};
  for (int z = 2; z < planes; z += 2) {
#pragma unroll
    for (int phase = 0; phase < 2; phase++) {
      float4 here = window[phase];
      float left = sub_group_shuffle_up(here.w, 1);
      out[at].x = fma(0.25f, get_sub_group_local_id() > 0 ? left : here.x, in[at].y);
      window[phase] = in[at + 2 * pitch];
      at += pitch;
    }
  }
}
