/* Tiles with min and max bounds, steps other than one, and arrays of variable length. */
#include "check.h"
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#ifndef SIZE
#define SIZE 150
#endif

void multiply(long n, float C[n][n], float (*A)[n], float B[][n], float band[n], float *scale) {
#pragma scop
  for (long ii = 0; ii < n; ii += 8)
    for (long kk = 0; kk < n; kk += 32)
      for (long i = ii; i < MIN(ii + 8, n); i++)
        for (long k = kk; k < kk + 32 && k < n; k = k + 1)
          for (long j = 0; n > j; j++) C[i][j] += *scale * A[i][k] * B[k][j];
  for (int i = 0; i <= n - 1; i++)
    for (int j = MAX(0, i - 2); j <= MIN(n - 1, i + 2); j++) band[i] += C[i][j];
  for (int i = n - 1; i > 0; i -= 2) band[i] -= band[i - 1];
#pragma endscop
}

int main(void) {
  static float A[SIZE][SIZE], B[SIZE][SIZE], C[SIZE][SIZE], band[SIZE], scale = 0.3f;
  FILL(float, A, SIZE * SIZE, 1) FILL(float, B, SIZE * SIZE, 1)
  multiply(SIZE, C, A, B, band, &scale);
  PRINT(float, C, SIZE * SIZE) PRINT(float, band, SIZE)
}
