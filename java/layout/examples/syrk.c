// C += alpha A A' on the lower triangle. No loop is marked, and every thread reads all of A.
#ifndef N
#define N 256
#endif

void syrk(double alpha, double C[N][N], const double A[N][N]) {
#pragma scop
  for (int i = 0; i < N; i++)
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < N; k++)
        sum += A[i][k] * A[j][k];
      C[i][j] += alpha * sum;
    }
#pragma endscop
}
