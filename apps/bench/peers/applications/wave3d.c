// The gallery's wave3d, from noise: in place, with ghost cells, in blocks of rows.
// BY_HAND goes beyond the stencil file: it tabulates the damping, and uses that the spacings are equal.
#include "laps.h"

enum { SIZE = N - 2 * PADDING, BLOCK = 16, ROW = (N + 31) / 16 * 16, PLANE = ROW * (N + 9) };
#define AT(x, y, z) (((z) + 4L) * PLANE + ((y) + 4) * ROW + (x) + 16)

static const float weight[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560}, dt = 8e-4;
static float *u, *before, *speed, keptAt[N], shot[SIZE];
static volatile float scale[] = {6.4e-9, 6.4e-9, 6.4e-9}; // (dt / dx)², which a model's file gives

static void start(void) {
  u = zeros(AT(0, 0, N + 5)), before = zeros(AT(0, 0, N + 6)) + 272, speed = zeros(AT(0, 0, N + 6)) + 544;
  for (int i = 0; i < N; i++)
    keptAt[i] = 1 - 0.2f * powf(fmaxf(fmaxf(PADDING - i, i - (N - 1 - PADDING)), 0) / PADDING, 2);
  for (int z = -PADDING; z < N - PADDING; z++)
    for (int y = -PADDING; y < N - PADDING; y++)
      for (int x = -PADDING; x < N - PADDING; x++) {
        long i = AT(x + PADDING, y + PADDING, z + PADDING);
        u[i] = 1e-5 * ((x * 73856093u ^ y * 19349663u ^ z * 83492791u) % 1021 / 1020.0 - 0.5);
        speed[i] = z < fmaf(0.15f, x, 0.35 * SIZE) ? 2000 : 3200;
      }
}

static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int beyond(int place) { return larger(PADDING - place, place - (N - 1 - PADDING)); }

static void advanceRow(const float *restrict u, float *restrict next, const float *restrict speed, int y, int z) {
  const float sx = scale[0], sy = scale[1], sz = scale[2], keptInRow = fminf(keptAt[y], keptAt[z]);
#pragma omp simd
  for (int x = 0; x < N; x++) {
    float laplacian = weight[0] * (BY_HAND ? 3 : sx + sy + sz) * u[x];
#pragma GCC unroll 4
    for (long k = 1; k <= 4; k++) {
      float inX = u[x - k] + u[x + k], inY = u[x - k * ROW] + u[x + k * ROW], inZ = u[x - k * PLANE] + u[x + k * PLANE];
      laplacian += BY_HAND ? weight[k] * (inX + inY + inZ) : weight[k] * sx * inX + weight[k] * sy * inY + weight[k] * sz * inZ;
    }
    float inLayer = larger(larger(beyond(y), beyond(x)), larger(beyond(z), 0));
    float kept = BY_HAND ? fminf(keptAt[x], keptInRow) : 1 - 0.2f / (PADDING * PADDING) * inLayer * inLayer;
    next[x] = u[x] + kept * (u[x] - next[x]) + (BY_HAND ? sx : 1) * speed[x] * speed[x] * laplacian;
  }
}

static void step(int t) {
#pragma omp parallel for schedule(dynamic)
  for (int first = 0; first < N; first += BLOCK)
    for (int z = 0; z < N; z++)
      for (int y = first; y < first + BLOCK && y < N; y++)
        advanceRow(u + AT(0, y, z), before + AT(0, y, z), speed + AT(0, y, z), y, z);
  float *next = before;
  before = u, u = next;

  const int low = (N - 1) / 2, high = N / 2, z = PADDING + SIZE / 4;
  float phase = powf(M_PI * (15 * t * dt - 1.2), 2), pulse = dt * dt / 1000 * (1 - 2 * phase) * expf(-phase);
  for (int corner = 0; corner < 4; corner++) {
    long i = AT(corner & 1 ? high : low, corner & 2 ? high : low, z);
    u[i] += 0.25f * pulse * speed[i] * speed[i];
  }
  for (int x = 0; x < SIZE; x++) shot[x] = 0.5f * (u[AT(x + PADDING, low, z)] + u[AT(x + PADDING, high, z)]);
}

static float result(long x, long y, long z) { return u[AT(x, y, z)]; }
