/* A X for several interleaved vectors. */
#include "many.h"

void PER_BUILD(run_many)(const int64_t *matrix, int32_t from, int32_t to, int32_t count,
                         int32_t ahead, int32_t streamed, const void *x, void *y) {
  struct product p = {.rows = to - from, .count = count, .ahead = ahead, .x = x};
  p.y = (real *)y + (ptrdiff_t)from * count;
  run(false, matrix, from, streamed, p);
}
