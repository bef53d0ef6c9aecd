// The gallery's lattice-boltzmann-3d: an array for each direction, pulled from one copy into another.
#include "laps.h"

// Rows have a ghost cell at each end. The arrays are staggered, so that they do not compete for the cache.
enum { ROW = (N + 15) / 8 * 8 };
static const long PITCH = (long)ROW * N * N / 1024 * 1024 + 1024 + 48;
#define AT(x, y, z) ((((z) + N) % N * (long)N + ((y) + N) % N) * ROW + (x) + 8)
#define EACH(i) _Pragma("GCC unroll 19") for (int i = 0; i < 19; i++)

static const int cx[] = {1, 0, 0, 1, 1, 1, 1, 0, 0, -1, 0, 0, -1, -1, -1, -1, 0, 0, 0};
static const int cy[] = {0, 1, 0, 1, -1, 0, 0, 1, 1, 0, -1, 0, -1, 1, 0, 0, -1, -1, 0};
static const int cz[] = {0, 0, 1, 0, 0, 1, -1, 1, -1, 0, 0, -1, 0, 0, -1, 1, -1, 1, 0};
static const float omega = 1 / 0.53;
static float *f, *next;
static unsigned char *solid;

static inline float equilibrium(int i, float excess, float vx, float vy, float vz) {
  float w = i == 18 ? 1.0f / 3 : i % 9 < 3 ? 1.0f / 18 : 1.0f / 36, along = cx[i] * vx + cy[i] * vy + cz[i] * vz;
  return w * (excess + (1 + excess) * (along * (3 + 4.5f * along) - 1.5f * (vx * vx + vy * vy + vz * vz)));
}

static void wrapRow(float *row) {
  EACH(i) if (cx[i]) row[i * PITCH + (cx[i] > 0 ? -1 : N)] = row[i * PITCH + (cx[i] > 0 ? N - 1 : 0)];
}

static void start(void) {
  f = zeros(19 * PITCH), next = zeros(19 * PITCH), solid = calloc(PITCH, 1);
  for (int z = 0; z < N; z++)
    for (int y = 0; y < N; y++) {
      for (int x = 0; x < N; x++) {
        solid[AT(x, y, z)] = hypot(x - 0.25 * N, hypot(y - 0.5 * N, z - 0.5 * N)) < 0.14 * N;
        EACH(i) f[i * PITCH + AT(x, y, z)] = solid[AT(x, y, z)] ? 0 : equilibrium(i, 0, 0.08f, 0, 0);
      }
      wrapRow(f + AT(0, y, z));
    }
}

static void advanceRow(const float *restrict f, float *restrict next, const unsigned char *restrict solid, int y, int z) {
  const long here = AT(0, y, z);
  long from[19];
  EACH(i) from[i] = i * PITCH + AT(-cx[i], y - cy[i], z - cz[i]);
#pragma GCC ivdep
  for (long x = 0; x < N; x++) {
    float in[19], excess = 0, vx = 0, vy = 0, vz = 0;
    EACH(i) in[i] = f[from[i] + x], excess += in[i], vx += cx[i] * in[i], vy += cy[i] * in[i], vz += cz[i] * in[i];
    const float inverse = 1 / (1 + excess), isSolid = solid[here + x];
    EACH(i) {
      float collided = in[i] + omega * (equilibrium(i, excess, vx * inverse, vy * inverse, vz * inverse) - in[i]);
      next[i * PITCH + here + x] = collided + isSolid * (in[i == 18 ? i : (i + 9) % 18] - collided);
    }
  }
  wrapRow(next + here);
}

static void step(int t) {
#pragma omp parallel for
  for (int z = 0; z < N; z++)
    for (int y = 0; y < N; y++) advanceRow(f, next, solid, y, z);
  float *old = f;
  f = next, next = old;
}

static float result(long x, long y, long z) {
  float excess = 0, vx = 0, vy = 0, vz = 0;
  EACH(i) {
    float part = f[i * PITCH + AT(x, y, z)];
    excess += part, vx += cx[i] * part, vy += cy[i] * part, vz += cz[i] * part;
  }
  return solid[AT(x, y, z)] ? 0 : sqrtf(vx * vx + vy * vy + vz * vz) / (1 + excess);
}
