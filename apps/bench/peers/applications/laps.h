// What the C peers share. The compiler is given N, a side with its PADDING, and LAP, a number of steps.
// Each line of input starts a lap, whose CPU seconds are printed. At the end, so are samples of the result.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void start(void);
static void step(int t);
static float result(long x, long y, long z);

static float *zeros(long count) {
  size_t bytes = (count * sizeof(float) + 63) / 64 * 64;
  return memset(aligned_alloc(64, bytes), 0, bytes);
}

int main(void) {
  start();
  for (int t = 0; getchar() != EOF; fflush(stdout)) {
    clock_t began = clock();
    for (int end = t + LAP; t < end; t++) step(t);
    printf("%f\n", (double)(clock() - began) / CLOCKS_PER_SEC);
  }
  // As `samplesOf` in ../../src/applications/samples.ts
  long n = N - 2 * PADDING, cells = n * n * n;
  for (long i = 0; i < cells; i += cells > 1e7 ? 1021 : cells > 1e4 ? 7 : 1)
    printf("%.9g\n", result(i % n + PADDING, i / n % n + PADDING, i / n / n + PADDING));
}
