/* A^T A X for several interleaved vectors, in one pass over A. */
#include "../kernels/many.h"

void PER_BUILD(run_gram)(const int64_t *matrix, int32_t from, int32_t to, int32_t count,
                         int32_t ahead, int32_t intercept, const double *x, double *y) {
  struct product p = {.rows = to - from, .count = count, .ahead = ahead, .intercept = intercept};
  p.x = x;
  p.y = y;
  run(true, matrix, from, true, p);
}
