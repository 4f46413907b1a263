/* Substitution with one front's factor. Row i of w holds `lanes` right-hand sides: one, or a
 * multiple of eight. */
#include "trapezoid.h"

/* Going backward, so many columns are read from each strip at a time. */
enum { COLUMN_BLOCK = 128, AHEAD_BYTES = STREAM_AHEAD_BYTES / 2 };

/* Finishes one row of w: subtracts `count` other rows times their entries, and scales it. */
INLINE void finish_row(real *row, const real *others, ptrdiff_t lanes, const real *entries,
                       ptrdiff_t entry_step, ptrdiff_t count, real scale) {
  for (ptrdiff_t lane = 0; lane < lanes; lane += HEIGHT) {
    vec8 x = vec8_load(row + lane);
    for (ptrdiff_t k = 0; k < count; k++) {
      x = vec8_fma(vec8_load(others + k * lanes + lane), vec8_splat(-entries[k * entry_step]), x);
    }
    EACH_PART (p) {
      vec_store(row + lane + p * LANES, vec_mul(x.part[p], vec_splat(scale)));
    }
  }
}

INLINE vec8 strip_times_vector(const real *strip, const real *w, ptrdiff_t from, ptrdiff_t to) {
  vec8 even = vec8_splat(0);
  vec8 odd = even;
  ptrdiff_t j = from;
  for (; j + 1 < to; j += 2) {
    prefetch_at(strip + j * HEIGHT, AHEAD_BYTES);
    prefetch_at(strip + j * HEIGHT, AHEAD_BYTES + LINE_BYTES);
    even = vec8_fma(vec8_load(strip + j * HEIGHT), vec8_splat(w[j]), even);
    odd = vec8_fma(vec8_load(strip + (j + 1) * HEIGHT), vec8_splat(w[j + 1]), odd);
  }
  if (j < to) {
    prefetch_at(strip + j * HEIGHT, AHEAD_BYTES);
    even = vec8_fma(vec8_load(strip + j * HEIGHT), vec8_splat(w[j]), even);
  }
  return vec8_add(even, odd);
}

static void forward_one(const real *factor, ptrdiff_t width, real *w, ptrdiff_t row_from,
                        ptrdiff_t row_to, ptrdiff_t column_from, ptrdiff_t column_to) {
  for (ptrdiff_t top = strip_start(row_from); top < row_to; top += HEIGHT) {
    const real *strip = factor + place(width, top, 0);
    /* A strip whose wanted rows all lie under the columns is a plain product. */
    bool is_below = larger(top, row_from) >= column_to;
    vec8 sums = strip_times_vector(strip, w, column_from, is_below ? column_to : top);
    vec8 rest = vec8_fma(sums, vec8_splat(-1), vec8_load(w + top));
    if (is_below && top >= row_from) {
      vec8_store(w + top, rest);
      continue;
    }
    real x[HEIGHT];
    vec8_store(x, rest);
    ptrdiff_t pivots = is_below ? 0 : column_to - top;
    EACH_LANE (j) {
      if (j < pivots) {
        const real *column = strip + (top + j) * HEIGHT;
        prefetch_at(column, AHEAD_BYTES);
        x[j] *= column[j];
        UNROLLED for (ptrdiff_t i = j + 1; i < HEIGHT; i++) { x[i] -= column[i] * x[j]; }
      }
    }
    EACH_LANE (i) {
      if (top + i >= row_from) {
        w[top + i] = x[i];
      }
    }
  }
}

INLINE void forward_patch(ptrdiff_t tall, const real *strip, real *w, ptrdiff_t lanes,
                          ptrdiff_t row, ptrdiff_t from, ptrdiff_t to) {
  real *vectors[TALL];
  UNROLLED_FOR (t, tall) {
    vectors[t] = w + t * LANES;
  }
  patch p;
  patch_clear(&p, tall);
  for (ptrdiff_t j = from; j < to; j++) {
    prefetch_at(strip + j * HEIGHT, AHEAD_BYTES);
    patch_add(&p, tall, (const real *const *)vectors, j * lanes, strip + j * HEIGHT, 1);
  }
  patch_subtract(&p, tall, vectors, row * lanes, lanes, 0, WIDE, false);
}

void PER_BUILD(front_forward)(const real *factor, int32_t width, real *w, int32_t lanes,
                              int32_t row_from, int32_t row_to, int32_t column_from,
                              int32_t column_to) {
  if (lanes == 1) {
    forward_one(factor, width, w, row_from, row_to, column_from, column_to);
    return;
  }
  for (ptrdiff_t top = row_from; top < row_to; top += HEIGHT) {
    const real *strip = factor + place(width, top, 0);
    ptrdiff_t left = smaller(top, column_to);
    for (ptrdiff_t lane = 0; lane < lanes && left > column_from; lane += (ptrdiff_t)TALL * LANES) {
      for (ptrdiff_t i = 0; i < HEIGHT; i += WIDE) {
        WITH_TALL((lanes - lane) / LANES, forward_patch, strip + i, w + lane, lanes, top + i,
                  column_from, left);
      }
    }
    ptrdiff_t pivots = column_to - top;
    for (ptrdiff_t i = 0; i < HEIGHT && pivots > 0; i++) {
      const real *entries = strip + top * HEIGHT + i;
      prefetch_at(entries + i * HEIGHT, AHEAD_BYTES);
      finish_row(w + (top + i) * lanes, w + top * lanes, lanes, entries, HEIGHT, smaller(i, pivots),
                 i < pivots ? entries[i * HEIGHT] : 1);
    }
  }
}

/* Going backward, how many bytes further on is what will be read a little later? Fronts lie in the
 * order of their elimination, so it is above: in this front, or in the one before. */
INLINE ptrdiff_t bytes_behind(ptrdiff_t width, ptrdiff_t top, ptrdiff_t columns) {
  ptrdiff_t rows = strip_end(AHEAD_BYTES / (ptrdiff_t)sizeof(real) / columns);
  ptrdiff_t entries = top >= rows ? place(width, top, 0) - place(width, top - rows, 0) : 0;
  return -larger(entries * (ptrdiff_t)sizeof(real), AHEAD_BYTES);
}

static void backward_one(const real *factor, ptrdiff_t width, real *w, ptrdiff_t row_from,
                         ptrdiff_t row_to, ptrdiff_t from, ptrdiff_t to) {
  vec8 sums[COLUMN_BLOCK];
  for (ptrdiff_t j = 0; j < to - from; j++) {
    sums[j] = vec8_splat(0);
  }
  ptrdiff_t behind = bytes_behind(width, strip_start(row_to - 1), to - from);
  for (ptrdiff_t top = strip_start(row_to - 1); top >= larger(row_from, from); top -= HEIGHT) {
    const real *strip = factor + place(width, top, 0);
    if (top < width && width > COLUMN_BLOCK) {
      behind = bytes_behind(width, top, to - from);
    }
    if (top < to) {
      real x[HEIGHT];
      vec8_store(x, vec8_load(w + top));
      UNROLLED for (ptrdiff_t j = HEIGHT - 1; j >= 0; j--) {
        if (top + j < to) {
          const real *column = strip + (top + j) * HEIGHT;
          prefetch_at(column, behind);
          x[j] -= vec8_sum(sums[top + j - from]);
          UNROLLED for (ptrdiff_t i = HEIGHT - 1; i > j; i--) { x[j] -= column[i] * x[i]; }
          x[j] *= column[j];
          w[top + j] = x[j];
        }
      }
    }
    vec8 known = vec8_load(w + top);
    for (ptrdiff_t j = smaller(top, to) - 1; j >= from; j--) {
      prefetch_at(strip + j * HEIGHT, behind);
      sums[j - from] = vec8_fma(vec8_load(strip + j * HEIGHT), known, sums[j - from]);
    }
  }
  for (ptrdiff_t j = from; j < smaller(to, row_from); j++) {
    w[j] -= vec8_sum(sums[j - from]);
  }
}

INLINE void backward_patch(ptrdiff_t tall, const real *factor, ptrdiff_t width, real *w,
                           ptrdiff_t lanes, ptrdiff_t row_from, ptrdiff_t row_to, ptrdiff_t column,
                           ptrdiff_t count, ptrdiff_t behind) {
  real *vectors[TALL];
  UNROLLED_FOR (t, tall) {
    vectors[t] = w + t * LANES;
  }
  patch p;
  patch_clear(&p, tall);
  for (ptrdiff_t top = row_from; top < row_to; top += HEIGHT) {
    const real *tile = factor + place(width, top, column);
    _Pragma("GCC unroll 1") for (ptrdiff_t i = 0; i < HEIGHT; i++) {
      prefetch_at(tile + i * HEIGHT, behind);
      patch_add(&p, tall, (const real *const *)vectors, (top + i) * lanes, tile + i, HEIGHT);
    }
  }
  patch_subtract(&p, tall, vectors, column * lanes, lanes, 0, count, false);
}

static void backward_many(const real *factor, ptrdiff_t width, real *w, ptrdiff_t lanes,
                          ptrdiff_t row_from, ptrdiff_t row_to, ptrdiff_t from, ptrdiff_t to) {
  for (ptrdiff_t left = strip_start(to - 1); left >= from; left -= HEIGHT) {
    ptrdiff_t count = smaller(HEIGHT, to - left);
    ptrdiff_t below = larger(row_from, left + HEIGHT);
    /* The next column of tiles, or else the end of the front before this one. */
    ptrdiff_t behind = left > 0 ? -HEIGHT * LINE_BYTES
                                : -place(width, strip_end(row_to), 0) * (ptrdiff_t)sizeof(real);
    for (ptrdiff_t lane = 0; lane < lanes && below < row_to; lane += (ptrdiff_t)TALL * LANES) {
      for (ptrdiff_t j = 0; j < count; j += WIDE) {
        WITH_TALL((lanes - lane) / LANES, backward_patch, factor, width, w + lane, lanes, below,
                  row_to, left + j, count - j, behind);
      }
    }
    for (ptrdiff_t j = count - 1; j >= 0 && left >= row_from; j--) {
      const real *diagonal = factor + place(width, left + j, left + j);
      real *row = w + (left + j) * lanes;
      finish_row(row, row + lanes, lanes, diagonal + 1, 1, HEIGHT - 1 - j, *diagonal);
    }
  }
}

void PER_BUILD(front_backward)(const real *factor, int32_t width, real *w, int32_t lanes,
                               int32_t row_from, int32_t row_to, int32_t column_from,
                               int32_t column_to) {
  if (lanes > 1) {
    backward_many(factor, width, w, lanes, row_from, row_to, column_from, column_to);
    return;
  }
  for (ptrdiff_t to = column_to; to > column_from;) {
    ptrdiff_t from = column_from + (to - column_from - 1) / COLUMN_BLOCK * COLUMN_BLOCK;
    backward_one(factor, width, w, row_from, row_to, from, to);
    to = from;
  }
}
