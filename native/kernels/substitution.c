/* Sets y = plus - minus + A x, eight rows at a time and in the order of the stream. x may be y,
 * which makes it a triangular solve or a sweep of Gauss-Seidel.
 *
 * A chunk is a st_chunk and three streams. For each slice, `shapes` has its width, the length of
 * its tail, and a row and a column for each entry of the tail. `columns` and `values` have eight
 * entries for each step of the width, and `values` then has those of the tail. The tail holds what
 * must wait for a row of the same slice, and the end of a row that is much longer than the other
 * seven. */
#include "kernels.h"

INLINE void run_chunk(const struct st_chunk *chunk, bool narrow, const real *plus,
                      const real *minus, const real *x, real *y) {
  const int32_t *shapes = chunk->shapes;
  const void *columns = chunk->columns;
  const real *values = chunk->values;
  const real *near = x + chunk->column;
  ptrdiff_t row = chunk->row;
  for (int32_t slice = chunk->slices; slice > 0; slice--, row += chunk->step) {
    vec8 sum = plus ? vec8_load(plus + row) : vec8_splat(0);
    if (minus) {
      sum = vec8_mul_add(vec8_splat(-1), vec8_load(minus + row), sum);
    }
    for (int32_t step = *shapes++; step > 0; step--) {
      prefetch_at(values, STREAM_AHEAD_BYTES / 4);
      prefetch_at(columns, STREAM_AHEAD_BYTES / 8);
      sum = vec8_mul_add(vec8_load(values), gather_at(near, columns, narrow), sum);
      values += HEIGHT;
      columns = index_skip(columns, narrow, HEIGHT);
    }
    vec8_store(y + row, sum);
    for (int32_t tail = *shapes++; tail > 0; tail--, shapes += 2) {
      y[shapes[0]] += *values++ * x[shapes[1]];
    }
  }
}

void PER_BUILD(substitution)(const struct st_chunk *chunk, const void *plus, const void *minus,
                             const void *x, void *y) {
  if (chunk->narrow) {
    run_chunk(chunk, true, plus, minus, x, y);
  } else {
    run_chunk(chunk, false, plus, minus, x, y);
  }
}
