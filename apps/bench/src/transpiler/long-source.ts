/** Ordinary numerical OpenCL C of at least `lineCount` lines. Its kernel `all` uses every one. */
export function longSource(lineCount: number): string {
  const lines = ['typedef struct { float4 position; float mass; int cell; } Particle;'];
  const calls: string[] = [];
  while (lines.length + calls.length < lineCount) {
    const index = calls.length;
    lines.push(...stageOf(index).trim().split('\n'));
    calls.push(`  total += stage${index}(particles, count, get_global_id(0));`);
  }
  return [
    ...lines,
    'kernel void all(global const Particle *particles, global float *totals, int count) {',
    '  float total = 0;',
    ...calls,
    '  totals[get_global_id(0)] = total;',
    '}',
  ].join('\n');
}

function stageOf(index: number): string {
  return `
#define REACH${index} ${2 + (index % 5)}
float stage${index}(global const Particle *particles, int count, int self) {
  Particle own = particles[self];
  float4 force = (float4)(0.0f);
  float weights[REACH${index}];
  uint hash = ${index}u * 2654435761u;
  for (int k = 0; k < REACH${index}; k++) {
    global const Particle *other = particles + (self + k + 1) % count;
    float4 gap = other->position - own.position;
    float squared = dot(gap.xyz, gap.xyz) + ${index + 1}e-3f;
    weights[k] = other->mass * exp(-squared) / sqrt(squared);
    if (other->cell != own.cell && squared > 4.0f) continue;
    force += weights[k] * gap;
    hash = (hash << 5 | hash >> 27) ^ (uint)other->cell;
  }
  switch (hash & 3) {
    case 0: force = clamp(force, -1.0f, 1.0f); break;
    case 1: force.xy = force.yx;
    default: force *= 0.5f;
  }
  return hash % 7 > 2 ? length(force) : fmax(weights[0], sin(force.w));
}`;
}
