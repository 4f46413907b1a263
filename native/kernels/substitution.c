/* Sets y = plus - minus + A x, eight rows at a time and in the order of the stream. x may be y,
 * which makes it a triangular solve or a sweep of Gauss-Seidel.
 *
 * A chunk is a st_chunk and three streams. `shapes` has the width and the length of the tail of
 * each slice, and then a row and a column for each entry of the tails. `columns` and `values` have
 * eight entries for each step of the width, and `values` then has those of the tail. The tail holds
 * what must wait for a row of the same slice, and the end of a row that is much longer than the
 * other seven. */
#include "kernels.h"

INLINE void run_chunk(const struct st_chunk *chunk, bool narrow, const real *plus,
                      const real *minus, const real *x, real *y) {
  const int32_t *shapes = chunk->shapes;
  const int32_t *pair = shapes + 2 * (ptrdiff_t)chunk->slices;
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
    for (int32_t tail = *shapes++; tail > 0; tail--, pair += 2) {
      y[pair[0]] += *values++ * x[pair[1]];
    }
  }
}

void PER_BUILD(run_chunk)(const struct st_chunk *chunk, const void *plus, const void *minus,
                          const void *x, void *y) {
  if (chunk->narrow) {
    run_chunk(chunk, true, plus, minus, x, y);
  } else {
    run_chunk(chunk, false, plus, minus, x, y);
  }
}

/* Takes the entries from the last to the first, and adds each to x at its column. */
INLINE void run_transposed(const struct st_chunk *chunk, bool narrow, real *x) {
  const int32_t *shapes = chunk->shapes;
  ptrdiff_t steps = 0;
  ptrdiff_t tails = 0;
  for (ptrdiff_t slice = 0; slice < chunk->slices; slice++) {
    steps += shapes[2 * slice];
    tails += shapes[2 * slice + 1];
  }
  const int32_t *pair = shapes + 2 * (chunk->slices + tails);
  const void *columns = index_skip(chunk->columns, narrow, steps * HEIGHT);
  const real *values = (const real *)chunk->values + steps * HEIGHT + tails;
  real *near = x + chunk->column;
  for (ptrdiff_t slice = chunk->slices - 1; slice >= 0; slice--) {
    for (int32_t tail = shapes[2 * slice + 1]; tail > 0; tail--) {
      pair -= 2;
      x[pair[1]] += *--values * x[pair[0]];
    }
    real own[HEIGHT];
    EACH_LANE (lane) {
      own[lane] = x[chunk->row + slice * chunk->step + lane];
    }
    for (int32_t step = shapes[2 * slice]; step > 0; step--) {
      values -= HEIGHT;
      columns = index_skip(columns, narrow, -HEIGHT);
      prefetch_at(values, -STREAM_AHEAD_BYTES / 4);
      prefetch_at(columns, -STREAM_AHEAD_BYTES / 8);
      size_t at[HEIGHT];
      read_indices(columns, narrow, HEIGHT, at);
      UNROLLED for (ptrdiff_t lane = HEIGHT - 1; lane >= 0; lane--) {
        near[at[lane]] += values[lane] * own[lane];
      }
    }
  }
}

void PER_BUILD(run_chunk_transposed)(const struct st_chunk *chunk, void *x) {
  if (chunk->narrow) {
    run_transposed(chunk, true, x);
  } else {
    run_transposed(chunk, false, x);
  }
}

/* The same as run_chunk for eight interleaved vectors, each of which gets the same bits. */
INLINE void run_wide(const struct st_chunk *chunk, bool narrow, const real *plus, const real *minus,
                     const real *x, real *y) {
  const int32_t *shapes = chunk->shapes;
  const int32_t *pair = shapes + 2 * (ptrdiff_t)chunk->slices;
  const void *columns = chunk->columns;
  const real *values = chunk->values;
  const real *near = x + (ptrdiff_t)chunk->column * HEIGHT;
  ptrdiff_t row = chunk->row;
  for (int32_t slice = chunk->slices; slice > 0; slice--, row += chunk->step) {
    vec8 sums[HEIGHT];
    EACH_LANE (lane) {
      sums[lane] = plus ? vec8_load(plus + (row + lane) * HEIGHT) : vec8_splat(0);
      if (minus) {
        sums[lane] =
            vec8_mul_add(vec8_splat(-1), vec8_load(minus + (row + lane) * HEIGHT), sums[lane]);
      }
    }
    for (int32_t step = *shapes++; step > 0; step--) {
      prefetch_at(values, STREAM_AHEAD_BYTES / 4);
      prefetch_at(columns, STREAM_AHEAD_BYTES / 8);
      EACH_LANE (lane) {
        vec8 entries = vec8_load(near + index_at(columns, narrow, lane) * HEIGHT);
        sums[lane] = vec8_mul_add(vec8_splat(values[lane]), entries, sums[lane]);
      }
      values += HEIGHT;
      columns = index_skip(columns, narrow, HEIGHT);
    }
    EACH_LANE (lane) {
      vec8_store(y + (row + lane) * HEIGHT, sums[lane]);
    }
    for (int32_t tail = *shapes++; tail > 0; tail--, pair += 2) {
      real *sum = y + (ptrdiff_t)pair[0] * HEIGHT;
      vec8 entries = vec8_load(x + (ptrdiff_t)pair[1] * HEIGHT);
      vec8_store(sum, vec8_mul_add(vec8_splat(*values), entries, vec8_load(sum)));
      values++;
    }
  }
}

void PER_BUILD(run_chunk_wide)(const struct st_chunk *chunk, const void *plus, const void *minus,
                               const void *x, void *y) {
  if (chunk->narrow) {
    run_wide(chunk, true, plus, minus, x, y);
  } else {
    run_wide(chunk, false, plus, minus, x, y);
  }
}
