/** The kernels that most cases share, so that a driver builds them once. */
export const sharedSource = `
kernel void axpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

kernel void add(global int *values, int amount) { values[get_global_id(0)] += amount; }

kernel void visit(global uint *visits) {
  visits[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
         get_global_id(0)] += 1;
}

kernel void geometry(global uint *out) {
  for (uint axis = 0; axis < 3; axis++) {
    if (get_global_id(axis) != get_global_offset(axis)) return;
  }
  out[0] = get_work_dim();
  for (uint axis = 0; axis < 3; axis++) {
    out[1 + axis] = get_global_size(axis);
    out[4 + axis] = get_local_size(axis);
    out[7 + axis] = get_global_offset(axis);
  }
}

kernel void scalars(global long *integers, global float *reals, char c, uchar uc, short s,
                    ushort us, int i, uint ui, long l, ulong ul, float f) {
  integers[0] = c; integers[1] = uc; integers[2] = s; integers[3] = us;
  integers[4] = i; integers[5] = ui; integers[6] = l; integers[7] = ul;
  reals[0] = f;
}

kernel void vectors(global float *out, float3 a, int2 b, uchar8 c) {
  out[0] = a.x; out[1] = a.y; out[2] = a.z; out[3] = b.x; out[4] = b.y; out[5] = c.s0; out[6] = c.s7;
}

typedef struct { char tag; float4 position; short range[2]; } Particle;
typedef struct { int count; Particle first; } Swarm;

kernel void structs(global float *out, Swarm swarm) {
  out[0] = swarm.count;
  out[1] = swarm.first.tag;
  out[2] = swarm.first.position.w;
  out[3] = swarm.first.range[1];
}

kernel void move(global Particle *particles) { particles[get_global_id(0)].position += 1; }

kernel void reverse_groups(global int *values, local int *scratch) {
  size_t lane = get_local_id(0);
  scratch[lane] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = scratch[get_local_size(0) - 1 - lane];
}

kernel __attribute__((reqd_work_group_size(4, 2, 1))) void tiled(global uint *out) {
  local uint tile[64];
  tile[get_local_id(1) * 4 + get_local_id(0)] = get_local_size(0) * 10 + get_local_size(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = tile[out[0] & 7];
}

kernel void or_default(global int *out, global const int *optional, constant int *table) {
  out[0] = optional ? optional[0] : table[1];
}

kernel void spin(global uint *state, int rounds) {
  uint value = state[0];
  for (int round = 0; round < rounds; round++) value = value * 1664525u + (value >> 7) + 1013904223u;
  state[0] = value;
}

kernel void squash(global float *values) { values[get_global_id(0)] = tanh(values[get_global_id(0)]); }

kernel void nothing(void) {}
`;

/** Apart from the others, as not every device has images. */
export const imageSource = `
kernel void sample2d(read_only image2d_t image, sampler_t sampler, global const float2 *places,
                     global float *out) {
  out[get_global_id(0)] = read_imagef(image, sampler, places[get_global_id(0)]).x;
}

kernel void fetch3d(read_only image3d_t image, int4 place, global uint4 *out) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  out[0] = read_imageui(image, nearest, place);
}

kernel void invert(read_only image2d_t in, write_only image2d_t out) {
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, place, 1.0f - read_imagef(in, place));
}
`;
