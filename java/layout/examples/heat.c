// Heat spreads over a plate until it has settled. The top edge is held at a given temperature.
#include <math.h>

#ifndef N
#define N 512
#endif

int settle(float *plate, float *next, const float *edge) {
  int steps = 0;
  float change = 1;
#pragma scop
  while (change > 1e-3f && steps < 10) {
    for (int x = 0; x < N; x++)
      plate[x] = edge[x];
    change = 0;
#pragma omp parallel for reduction(max : change)
    for (int y = 1; y < N - 1; y++)
      for (int x = 1; x < N - 1; x++) {
        int at = y * N + x;
        next[at] = 0.25f * (plate[at - N] + plate[at - 1] + plate[at + 1] + plate[at + N]);
        float difference = fabsf(next[at] - plate[at]);
        change = difference > change ? difference : change;
      }
#pragma omp parallel for
    for (int y = 1; y < N - 1; y++)
      for (int x = 1; x < N - 1; x++)
        plate[y * N + x] = next[y * N + x];
    steps++;
  }
#pragma endscop
  return steps;
}
