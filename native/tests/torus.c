/* Runs the betweenness sweep on a torus, where every score has a closed form, with each instruction
 * set that runs here. The tests build it with sanitizers, and for NEON. */
#include <math.h>
#include <stdio.h>

#include "../include/sparsetune.h"

enum { SIDE = 32, VERTICES = SIDE * SIDE, SCORE = SIDE * VERTICES / 2 - VERTICES + 1 };

static int32_t start[VERTICES + 1], neighbours[4 * VERTICES];
static double counts[ST_SWEEP_LANES * VERTICES], scores[VERTICES];
static uint8_t seen[VERTICES], marks[VERTICES];
static int64_t visits[(ST_SWEEP_LANES + 1) * VERTICES + 1];

int main(void) {
  for (int32_t v = 0, *to = neighbours; v < VERTICES; v++) {
    *to++ = (v + SIDE) % VERTICES;
    *to++ = (v + VERTICES - SIDE) % VERTICES;
    *to++ = v - v % SIDE + (v + 1) % SIDE;
    *to++ = v - v % SIDE + (v + SIDE - 1) % SIDE;
    start[v + 1] = 4 * (v + 1);
  }
  struct st_sweep sweep = {start, neighbours, start,  neighbours, counts, seen,
                           marks, visits,     scores, VERTICES,   16};
  int wrong = 0;
  for (int32_t isa = ST_ISA_PORTABLE; isa < ST_ISA_COUNT; isa++) {
    if (!st_supports(isa)) {
      continue;
    }
    for (int32_t first = 0; first < VERTICES; first += ST_SWEEP_LANES) {
      int32_t sources[ST_SWEEP_LANES];
      for (int32_t lane = 0; lane < ST_SWEEP_LANES; lane++) {
        sources[lane] = (first + lane) * 333 % VERTICES; /* far apart, so that some levels pull */
      }
      wrong += !st_sweep_from(isa, &sweep, sources, ST_SWEEP_LANES);
    }
    for (int32_t v = 0; v < VERTICES; v++) {
      wrong += !(fabs(scores[v] - SCORE) < 1e-6);
      scores[v] = 0;
    }
  }
  printf("%d wrong scores\n", wrong);
  return wrong > 0;
}
