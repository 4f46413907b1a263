/* Nests that are parallel only once they are split, or once a work array is private. */
#include "check.h"
#define N 112

static double A[N][N], L[N][N], x[N], y[N], z[N], work[N], last;
static int path[N][N], escape[N][N];

int main(void) {
  FILL(double, A, N * N, 1) FILL(double, L, N * N, 1) FILL(double, x, N, 1) FILL(int, path, N * N, 99)
  int i, j, k;
#pragma scop
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      y[i] += A[i][j] * x[j];
      z[j] += A[i][j] * x[i];
    }
  for (i = 0; i < N; i++) {
    for (j = 0; j < N; j++) work[j] = L[i][N - 1 - j] * y[j];
    for (j = 1; j < N; j++) L[i][j] = work[j] - work[j - 1];
    last = L[i][3];
  }
  for (k = 0; k < N; k++)
    for (i = 0; i < N; i++)
      for (j = 0; j < N; j++)
        if (path[i][k] + path[k][j] < path[i][j]) path[i][j] = path[i][k] + path[k][j];
  for (i = 0; i < N; i++)
    for (j = 0; j < N; j++) {
      const double taps[3] = {0.5, 1.25};
      double v = 0;
      int count = 0;
      do {
        v = v * v * taps[1] + taps[0] * i / N + j / 40 + taps[2];
        count++;
      } while (v < 4 && count < 20);
      escape[i][j] = count;
    }
#pragma endscop
  PRINT(double, L, N * N) PRINT(double, z, N) PRINT(double, work, N) PRINT(double, &last, 1)
  PRINT(int, path, N * N) PRINT(int, escape, N * N)
}
