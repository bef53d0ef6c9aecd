typedef struct {
  float mass;
  int kind;
} Particle;

constant short weights[] = {1, -2, 1};

void scale(global float *value, float by) { *value *= by; }

kernel void pointers(global Particle *particles, global float *even, global float *odd, global char *flags) {
  int i = get_global_id(0);
  Particle particle = particles[i];
  global float *side = particle.kind & 1 ? odd : even;
  side[i] = particle.mass * weights[i % 3];
  scale(even + i, 2);
  flags[i] = particle.kind;
}
