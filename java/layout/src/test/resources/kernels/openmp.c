/* A parallel region with clauses. The values are whole, so that sums are exact in any order. */
#include "check.h"
#define N 200
#define M 64

double A[N][M], row[N], column[M], total, least = 1e9, last, scratch[M];

int main(void) {
  int i, j, t;
  double s;
  for (i = 0; i < N; i++)
    for (j = 0; j < M; j++) A[i][j] = (i * 7 + j * 3) % 11;
#pragma scop
  for (t = 0; t < 50 && total < 1e6; t++) {
#pragma omp parallel private(s, j) shared(A)
    {
#pragma omp for schedule(static) reduction(+ : total, column[0:M]) \
    reduction(min : least) lastprivate(last)
      for (i = N - 1; i >= 0; i--) {
        s = 0;
        for (j = 0; j < M; j++) s += A[i][j], column[j] += A[i][j];
        row[i] = last = s;
        total += s;
        least = fmin(least, s);
      }
    }
#pragma omp parallel for private(scratch, j)
    for (i = 0; i < N; i++) {
      for (j = 0; j < M; j++) scratch[j] = A[i][M - 1 - j];
      for (j = 0; j < M; j++) A[i][j] = scratch[j] + (i + j) % 2;
    }
    if (least > 600) break;
  }
#pragma endscop
  PRINT(double, A, N * M) PRINT(double, row, N) PRINT(double, column, M)
  printf("%a %a %a\n", total, least, last);
}
