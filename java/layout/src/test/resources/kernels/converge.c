/* Flattened arrays behind pointers, sizes from the caller, and a while around the nest. */
#include "check.h"

static int relax(int rows, int cols, double *restrict u, double *restrict next, const double *f) {
  const double h = 1.0 / (rows - 1);
  double change = 1;
  int steps = 0;
#pragma scop
  while (change > 1e-2 && steps < 40) {
    change = 0;
    for (int y = 1; y < rows - 1; ++y)
      for (int x = 1; x < cols - 1; ++x) {
        int at = y * cols + x;
        next[at] = 0.25 * (u[at - 1] + u[at + 1] + u[at - cols] + u[at + cols] + h * h * f[at]);
        double difference = fabs(next[at] - u[at]);
        if (difference > change) change = difference;
      }
    for (int y = 1; y < rows - 1; ++y)
      for (int x = 1; x < cols - 1; ++x) u[y * cols + x] = next[y * cols + x];
    steps++;
  }
#pragma endscop
  return steps;
}

int main(void) {
  int n = 96, m;
  m = n / 2 + 5;
  double *u = malloc(sizeof *u * n * m), *v = calloc(n * m, sizeof(double)), *f = malloc(8 * n * m);
  FILL(double, u, n * m, 1) FILL(double, f, n * m, 9)
  printf("%d\n", relax(n, m, u, v, f));
  PRINT(double, u, n * m)
}
